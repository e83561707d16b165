#!/usr/bin/env bash
# Takes the main languages through every sandbox level and user, with toolchains where version managers put them.
set -euo pipefail

# shellcheck source-path=SCRIPTDIR source=../languages/try.sh
source .ci/languages/try.sh
# shellcheck source-path=SCRIPTDIR source=../languages/habits.sh
source .ci/languages/habits.sh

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

# The cheap part of the matrix that .ci/more-languages.sh runs whole.
for extension in c cpp rs py go sh; do
    habits 128 "array output large-array" "habits.$extension"
    habits 1048576 nothing "habits.$extension"
done
for extension in java js; do
    habits 128 "array objects garbage output deep large-array many-objects" "habits.$extension"
    habits 3072 deep "habits.$extension"
    habits 1048576 nothing "habits.$extension"
done
make_jar
habits 128 "array+garbage deep+garbage large-array" -- java -jar habits.jar
habits 128 "array output deep" -- node habits.js

# With -H, g++ marks a precompiled header that it uses with `!`.
mkdir "$scratch/settings/domare"
printf '[tools."g++"]\nflags = [["-std=gnu++17"], ["-H"]]\n' > "$scratch/settings/domare/languages.toml"
for level in full basic; do
    for build in first second; do
        printf '#include <bits/stdc++.h>\nint main() { std::cout << 42; } // %s\n' "$build" > "$scratch/all.cpp"
        assert_verdict AC root "$level" all.cpp
    done
    if ! jq -e '.compile_message | test("^! .*gch")' "$scratch/report.json" > /dev/null; then
        fail "the second build at $level used no precompiled header"
    fi
done

((failures == 0))
