#!/usr/bin/env bash
# Holds the solver and football's examples to independent answers, the official test data and the editorials.
set -euo pipefail

PATH=$(dirname "$JUDGE"):$PATH
examples=problems/football/submissions
package=$DOMARE_SHARED_DATA/fotbollsmatchen
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# expect STATUS CONDITION ARGUMENT...: `judge run` exits with the status, and its report meets the jq condition.
expect() {
    local wanted=$1 condition=$2 status=0
    shift 2
    "$JUDGE" run --format json "$@" > "$scratch/report.json" || status=$?
    if ((status != wanted)) || ! jq -e "$condition" "$scratch/report.json" > /dev/null; then
        cat "$scratch/report.json"
        echo "judge run $*: exit $status, wanted exit $wanted and $condition" >&2
        exit 1
    fi
    echo "judge run $*: $(jq -r '"\(.verdict), \(.score) points, \(.cases | length) cases"' "$scratch/report.json")"
}

"$JUDGE" gen problems/*/ --check

for folder in problems/*/; do
    problem=$(basename "$folder")
    mkdir "$scratch/$problem"
    rows=0
    while IFS=$'\t' read -r input answer; do
        rows=$((rows + 1))
        echo "$input" > "$scratch/$problem/$rows.in"
        echo "$answer" > "$scratch/$problem/$rows.ans"
    done < <(tail -n +2 "$DOMARE_SHARED_DATA/known-values/$problem.tsv")
    # The known turns for the darts input `120 120 1 170 1000` are themselves 1.5e-8 too high.
    [[ $problem == darts ]] && tolerance=2e-8 || tolerance=1e-9
    expect 0 "(.cases | length) == $rows" "$scratch/$problem" --abs-tol "$tolerance" -- "$(command -v solver)" "$problem"

    # shellcheck disable=SC2016 # The backquotes are Markdown's.
    blocks() { sed -n '/^```'"$1"'$/,/^```$/{/^```/!p}' "$folder/editorial.md"; }
    [[ -n $(blocks text) ]]
    diff <(blocks text) <(sh -ec "$(blocks sh)")
    echo "$problem: the editorial's commands print what it shows"
done

all_accepted='[.cases[].verdict] == [range(24) | "AC"]'
expect 0 "$all_accepted" "$package/data" --checker last-number "$(command -v solver)"
expect 0 "$all_accepted" "$package/data" --checker last-number "$examples/accepted/Fotboll.java"
expect 1 '.verdict == "WA"' "$package/data" --checker last-number "$examples/wrong_answer/swap_on_sum.c"
expect 0 '.score == 100' "$package" "$(command -v solver)"
expect 1 '.score == 20' "$package" "$examples/partially_accepted/never_swap.c"
