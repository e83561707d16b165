#!/usr/bin/env bash
# Runs the tests as an ordinary user, in a copy of the project with nothing beside it.
set -euo pipefail

# Root's own toolchains may lie in a folder that nobody else can enter.
if [[ ! -x /usr/bin/node || ! -x /usr/bin/python3 ]]; then
    apt-get update -qq
    apt-get install -y -qq --no-install-recommends nodejs python3 > /dev/null
fi
home=$(mktemp -d)
trap 'rm -rf "$home"' EXIT
mkdir "$home"/{rust,domare,.cargo}
cp -a "$(rustc --print sysroot)"/{bin,lib} "$home/rust"
git ls-files -z | xargs -0 cp --parents -t "$home/domare"
cargo vendor --locked --respect-source-config --quiet "$home/vendor" > /dev/null
printf '[source.crates-io]\nreplace-with = "vendor"\n[source.vendor]\ndirectory = "vendor"\n' > "$home/.cargo/config.toml"
chown -R nobody: "$home"

cd "$home/domare"
setpriv --reuid nobody --regid nogroup --clear-groups \
    env -i HOME="$home" PATH="$home/rust/bin:/usr/local/bin:/usr/bin:/bin" DOMARE_NO_SKIPS=1 INSTA_UPDATE=no \
    cargo test --offline
