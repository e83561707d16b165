#!/usr/bin/env bash
# Installs from the crate and from git, and uses each as an ordinary user in an empty folder.
# Then another project uses the packaged library, as examples/library does.
set -euo pipefail

crates_io_limit=$((10 * 1000 * 1000))
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
chmod 755 "$scratch"

# With the debug profile, all builds here reuse the tests' dependencies. Cargo does not tell copies of a project
# apart, and would skip the build of one after that of another. So each copy gets a harmless setting of its own.
as_crate=(--config profile.dev.package.domare.codegen-units=4)
as_git=(--config profile.dev.package.domare.codegen-units=5)

# Installing it is what verifies it.
cargo package --locked --allow-dirty --no-verify
crate=$CARGO_TARGET_DIR/package/domare-$(cargo metadata --no-deps --format-version 1 | jq -r ".packages[0].version").crate
echo "$crate: $(stat -c %s "$crate") bytes"
(($(stat -c %s "$crate") < crates_io_limit))
mkdir "$scratch/crate"
tar -xf "$crate" -C "$scratch/crate" --strip-components 1 --touch

cargo install "${as_crate[@]}" --debug --locked --root "$scratch/from-crate" --path "$scratch/crate"
cargo install "${as_git[@]}" --debug --locked --root "$scratch/from-git" \
    --git "file://$PWD" --rev "$(git rev-parse HEAD)" domare

# In one workspace with the crate, the example reuses the library that was just built.
cp -r examples/library "$scratch/crate/examples"
(
    cd "$scratch/crate"
    printf '\n[workspace]\nmembers = ["examples/library"]\n' >> Cargo.toml
    cargo test "${as_crate[@]}" --package mean
    cargo clippy "${as_crate[@]}" --package mean --all-targets --no-deps -- -D warnings
)
rm -r "$scratch/crate"

for root in "$scratch/from-crate" "$scratch/from-git"; do
    install -d -o nobody "$root/home" "$root/empty"
    (
        cd "$root/empty"
        setpriv --reuid nobody --regid nogroup --clear-groups env -i HOME="$root/home" PATH=/usr/bin:/bin \
            "$root/bin/judge" run football "$root/bin/solver" --format json
    ) | jq -e '.verdict == "AC" and .score == 100 and .sandbox == "full"'
done
