#!/usr/bin/env bash
# Installs from the crate and from git, and uses each as an ordinary user in an empty folder.
# Then another project uses the packaged library, as examples/library does.
set -euo pipefail

crates_io_limit=$((10 * 1000 * 1000))
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
chmod 755 "$scratch"
# With the debug profile, all of these reuse the dependencies that the tests built.
export CARGO_TARGET_DIR=$PWD/target

cargo package --locked --allow-dirty
crate=target/package/domare-$(cargo metadata --no-deps --format-version 1 | jq -r ".packages[0].version").crate
echo "$crate: $(stat -c %s "$crate") bytes"
(($(stat -c %s "$crate") < crates_io_limit))
mkdir "$scratch/crate"
tar -xf "$crate" -C "$scratch/crate" --strip-components 1

cp -r examples/library "$scratch/user"
cp Cargo.lock "$scratch/user"
sed -i "s|^domare = .*|domare = { path = \"$scratch/crate\" }|" "$scratch/user/Cargo.toml"
sed -n '/^\[profile/,/^$/p' Cargo.toml >> "$scratch/user/Cargo.toml"
(cd "$scratch/user" && cargo test && cargo clippy --all-targets -- -D warnings)

cargo install --debug --locked --root "$scratch/from-crate" --path "$scratch/crate"
cargo install --debug --locked --root "$scratch/from-git" --git "file://$PWD" --rev "$(git rev-parse HEAD)" domare
rm -r "$scratch/crate"

for root in "$scratch/from-crate" "$scratch/from-git"; do
    install -d -o nobody "$root/home" "$root/empty"
    (
        cd "$root/empty"
        setpriv --reuid nobody --regid nogroup --clear-groups env -i HOME="$root/home" PATH=/usr/bin:/bin \
            "$root/bin/judge" run football "$root/bin/solver" --format json
    ) | jq -e '.verdict == "AC" and .score == 100 and .sandbox == "full"'
done
