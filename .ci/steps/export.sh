#!/usr/bin/env bash
# Exports the bundled problems and a new one. Each package must pass problemtools' verifyproblem, and give every
# example the score that the problem itself gives it. The statement is left out, as rendering it needs TeX Live.
set -euo pipefail

tools=$DOMARE_CI_TOOLS/problemtools
if [[ ! -x $tools/bin/verifyproblem ]]; then
    python3 -m venv "$tools"
    "$tools/bin/pip" install --quiet problemtools==1.20260907
fi

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# problemtools asks for PyPy and JDK 21.
mkdir -p "$scratch/config/problemtools"
cat > "$scratch/config/problemtools/languages.yaml" << EOF
python3:
    compile: '$tools/bin/python -m py_compile {files}'
    run: '$tools/bin/python -S "{mainfile}"'
java:
    compile: 'javac -encoding UTF-8 -sourcepath {path} -d {path} {files}'
EOF

# scores PROBLEM: each example's file name and score. It fails unless every example is judged as its folder says.
scores() {
    "$JUDGE" verify "$1" --format json > "$scratch/report.json" || { jq '.problems[].findings' "$scratch/report.json" >&2 && exit 1; }
    jq -e '.problems[0].submissions | length > 0 and all(.status == "met")' "$scratch/report.json" > /dev/null
    jq -r '.problems[0].submissions[] | "\(.submission | split("/") | last) \(.score) of \(.max_score)"' "$scratch/report.json" | sort
}

(cd "$scratch" && "$JUDGE" new fresh-start > /dev/null)
(($#)) || set -- "$scratch/problems/fresh-start" problems/*/
for problem in "$@"; do
    package=$scratch/out/$(basename "$problem" | tr -d -)
    "$JUDGE" export "$problem" --out "$scratch/out"
    XDG_CONFIG_HOME=$scratch/config "$tools/bin/verifyproblem" "$package" --threads "$(nproc)" \
        --parts config validators graders data submissions | tee "$scratch/log"
    grep -q ' tested: 0 errors' "$scratch/log"
    # The export leaves out Go and Node, which problemtools cannot start under these memory limits.
    scores "$problem" | grep -Ev '\.(go|js) ' > "$scratch/own"
    scores "$package" > "$scratch/exported"
    diff "$scratch/own" "$scratch/exported"
    echo "$(basename "$problem"): $(wc -l < "$scratch/own") examples score the same on the package"
done
