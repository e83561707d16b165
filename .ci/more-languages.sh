#!/usr/bin/env bash
# Installs and tests the languages that CI leaves out, and toolchains from conda-forge. It takes gigabytes.
# Run it as root on Debian, from the project's root, with micromamba on PATH. Arguments choose among the languages.
set -euo pipefail

if [[ -z ${JUDGE:-} ]]; then
    cargo build --release
    JUDGE=target/release/judge
fi
# shellcheck source-path=SCRIPTDIR source=languages/try.sh
source .ci/languages/try.sh
install jq:jq
environments=${CONDA_ENVIRONMENTS:-$scratch/conda}
root_path=$PATH

# from_conda NAME PACKAGE: puts an environment first on both users' PATH.
from_conda() {
    [[ -d $environments/$1 ]] || micromamba create -q -y -p "$environments/$1" -c conda-forge "$2"
    own_path=$environments/$1/bin
    PATH=$own_path:$root_path
}

# A day after it last tidied its cache, Go insists on writing to it.
try_go_a_day_later() {
    local notes
    mapfile -t notes < <(find "$scratch/cache" -name trim.txt)
    ((${#notes[@]})) || fail "Go's standard library was not prepared"
    echo 1 | tee "${notes[@]}" > /dev/null
    echo "// later" | cat "$scratch/programs/new-go/AC-range.go" - > "$scratch/later.go"
    earns AC root full later.go
    earns AC root basic later.go
}

(($#)) || set -- pypy3 python2 kotlin csharp haskell pascal ruby go
for language; do
    case $language in
        pypy3) install pypy3:pypy3; try python3 --language pypy3 ;;
        python2) from_conda python2 python=2.7; try python2 ;;
        kotlin) from_conda kotlin kotlin; try kotlin ;;
        csharp) install mcs:mono-mcs mcs:libmono-system-numerics4.0-cil; try csharp ;;
        haskell) install ghc:ghc; try haskell ;;
        pascal) install fpc:fp-compiler; try pascal ;;
        ruby) install ruby:ruby; try ruby ;;
        go) from_conda go go-nocgo; try go; try new-go; try_go_a_day_later ;;
        *) fail "there is no recipe for $language" ;;
    esac
done

((failures == 0))
