#!/usr/bin/env bash
# Takes the main languages through every sandbox level and user, with toolchains where version managers put them.
set -euo pipefail

# shellcheck source-path=SCRIPTDIR source=../languages/try.sh
source .ci/languages/try.sh

# The ordinary user gets a rustup of their own, and Node where nvm keeps it.
home=$scratch/home
sysroot=$(rustc --print sysroot)
nvm=$home/.nvm/versions/node/current/bin
mkdir -p "$home/.cargo/bin" "$home/.rustup/toolchains" "$nvm"
cp "$(node -p process.execPath)" "$nvm/node"
cp "$(command -v rustup)" "$home/.cargo/bin/rustc"
printf 'version = "12"\ndefault_toolchain = "own"\n' > "$home/.rustup/settings.toml"
chown -R "$ordinary" "$home"
mkdir "$home/.rustup/toolchains/own"
cp -a "$sysroot/bin" "$sysroot/lib" "$home/.rustup/toolchains/own"
own_path=$home/.cargo/bin:$nvm

for language in c cpp rust java python3 javascript go bash; do
    try "$language"
done

# With -H, g++ marks a precompiled header that it uses with `!`.
mkdir "$scratch/settings/domare"
printf '[tools."g++"]\nflags = [["-std=gnu++17"], ["-H"]]\n' > "$scratch/settings/domare/languages.toml"
for level in full basic; do
    for build in first second; do
        printf '#include <bits/stdc++.h>\nint main() { std::cout << 42; } // %s\n' "$build" > "$scratch/all.cpp"
        earns AC root "$level" all.cpp
    done
    if ! jq -e '.compile_message | test("^! .*gch")' "$scratch/report.json" > /dev/null; then
        fail "the second build at $level used no precompiled header"
    fi
done

((failures == 0))
