#!/usr/bin/env bash
# Exports the bundled problems and a new one. Each package must pass problemtools' verifyproblem, and give every
# example the score that the problem itself gives it. The statement is left out, as rendering it needs TeX Live.
set -euo pipefail

tools=$DOMARE_CI_TOOLS/problemtools
# The validators start Python thousands of times, and Debian's starts twice as fast as one that pyenv built.
mkdir -p "$DOMARE_CI_TOOLS/system-python"
ln -sf /usr/bin/python3 "$DOMARE_CI_TOOLS/system-python"
PATH=$DOMARE_CI_TOOLS/system-python:$PATH

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# problemtools asks for PyPy and JDK 21.
mkdir -p "$scratch/config/problemtools"
cat > "$scratch/config/problemtools/languages.yaml" << EOF
python3:
    compile: '/usr/bin/python3 -m py_compile {files}'
    run: '/usr/bin/python3 -S "{mainfile}"'
java:
    compile: 'javac -encoding UTF-8 -sourcepath {path} -d {path} {files}'
EOF

# scores PROBLEM FLAG...: each example's file name and score. It fails unless each is judged as its folder says.
scores() {
    "$JUDGE" verify "$@" --format json > "$notes/report.json" || { jq '.problems[].findings' "$notes/report.json" >&2 && exit 1; }
    jq -e '.problems[0].submissions | length > 0 and all(.status == "met")' "$notes/report.json" > /dev/null
    jq -r '.problems[0].submissions[] | "\(.submission | split("/") | last) \(.score) of \(.max_score)"' "$notes/report.json" | sort
}

check() {
    local problem=$1 package notes
    package=$scratch/out/$(basename "$problem" | tr -d -)
    notes=$(mktemp -d -p "$scratch")
    "$JUDGE" export "$problem" --out "$scratch/out"
    XDG_CONFIG_HOME=$scratch/config "$tools/bin/verifyproblem" "$package" \
        --parts config validators graders data submissions | tee "$notes/log"
    grep -q ' tested: 0 errors' "$notes/log"
    # The export leaves out Go and Node, which problemtools cannot start under these memory limits.
    # The tests verify the rest of the problem itself.
    scores "$problem" --jobs 1 --skip inputs,answers,precision,strength | grep -Ev '\.(go|js) ' > "$notes/own"
    scores "$package" --jobs 1 > "$notes/exported"
    diff "$notes/own" "$notes/exported"
    echo "$(basename "$problem"): $(wc -l < "$notes/own") examples score the same on the package"
}

(cd "$scratch" && "$JUDGE" new fresh-start > /dev/null)
# Football takes the longest, so it starts first.
mapfile -t others < <(printf '%s\n' problems/*/ | grep -vx problems/football/)
(($#)) || set -- problems/football/ "${others[@]}" "$scratch/problems/fresh-start"

# Much of verifyproblem is serial, so each core takes a problem. Its output is shown in one piece.
export -f scores check
export scratch tools
# shellcheck disable=SC2016 # The inner shell expands them.
printf '%s\0' "$@" | xargs -0 -n 1 -P "$(nproc)" bash -euo pipefail -c 'check "$0" 2>&1 | tac | tac'
