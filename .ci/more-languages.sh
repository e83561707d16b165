#!/usr/bin/env bash
# Installs and tests the languages that CI leaves out, and toolchains from conda-forge. It takes gigabytes.
# Every language also goes through the matrix of runtime habits; LIMITS and HABITS choose a part of it.
# Run it as root on Debian, from the project's root, with micromamba on PATH. Arguments choose among the languages.
set -euo pipefail

if [[ -z ${JUDGE:-} ]]; then
    cargo build --release
    JUDGE=target/release/judge
fi
# shellcheck source-path=SCRIPTDIR source=languages/try.sh
source .ci/languages/try.sh
# shellcheck source-path=SCRIPTDIR source=languages/habits.sh
source .ci/languages/habits.sh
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
    assert_verdict AC root full later.go
    assert_verdict AC root basic later.go
}

(($#)) || set -- c cpp rust java python3 javascript bash pypy3 python2 kotlin scala csharp haskell pascal ruby php ocaml go
for language; do
    PATH=$root_path own_path=$scratch/home/bin
    case $language in
        c) matrix c habits.c ;;
        cpp) matrix cpp habits.cpp ;;
        rust) matrix rust habits.rs ;;
        java) matrix java habits.java; make_jar; matrix java -- java -jar habits.jar ;;
        python3) matrix python3 habits.py ;;
        javascript) matrix javascript habits.js; matrix javascript -- node habits.js ;;
        bash) matrix bash habits.sh ;;
        pypy3) install pypy3:pypy3; try python3 --language pypy3; matrix pypy3 habits.py --language pypy3 ;;
        python2) from_conda python2 python=2.7; try python2; matrix python2 habits.py --language python2 ;;
        kotlin) from_conda kotlin kotlin; try kotlin; matrix kotlin habits.kt ;;
        scala) install scalac:scala; try scala; matrix scala habits.scala ;;
        csharp) install mcs:mono-mcs mcs:libmono-system-numerics4.0-cil; try csharp; matrix csharp habits.cs ;;
        haskell) install ghc:ghc; try haskell; matrix haskell habits.hs ;;
        pascal) install fpc:fp-compiler; try pascal; matrix pascal habits.pas ;;
        ruby) install ruby:ruby; try ruby; matrix ruby habits.rb ;;
        php) install php:php-cli; try php; matrix php habits.php ;;
        ocaml) install ocamlopt:ocaml; try ocaml; matrix ocaml habits.ml ;;
        go) from_conda go go-nocgo; try go; try new-go; try_go_a_day_later; matrix go habits.go ;;
        *) fail "there is no recipe for $language" ;;
    esac
done

((failures == 0))
