#!/usr/bin/env bash
# Generates and validates each shape of input with a million values, and with a tenth as many.
# Ten times the values take about ten times as long, where a quadratic step would take a hundred.
set -euo pipefail

values=${VALUES:-1000000}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
TIMEFORMAT=%3U

# milliseconds DECLARATION SIZE: the CPU time of generating its cases. N in it stands for the size.
milliseconds() {
    rm -rf "$scratch/problem"
    mkdir "$scratch/problem"
    printf 'input = """\n%b\n"""\n[generate]\nrandom = 2\n' "${1//N/$2}" > "$scratch/problem/problem.toml"
    # Every drawn input is validated before it is written, and a case that is left out is a warning.
    if ! { time "$JUDGE" gen "$scratch/problem" --reference true > /dev/null 2> "$scratch/said"; } 2> "$scratch/time" ||
        grep -q 'left out' "$scratch/said"; then
        cat "$scratch/said" >&2
        return 1
    fi
    echo $((10#$(tr -cd 0-9 < "$scratch/time")))
}

while IFS='|' read -r shape declaration; do
    small=$(milliseconds "$declaration" $((values / 10)))
    large=$(milliseconds "$declaration" "$values")
    echo "$shape: $small ms, then $large ms for $values values"
    if ((large > 40 * small + 1000)); then
        echo "$shape does not take linear time" >&2
        exit 1
    fi
done << 'SHAPES'
array|int n in 1..N\nint a[n] in -10^9..10^9
reals|int n in 1..N\nreal x[n] in 0..1
permutation|int n in 1..N\nint p[n] in 1..n distinct
grid|int h in 1..N/1000; int w in 1..1000\nrepeat h: word row in [.#]{w}
several tests|int t in 1..N/100\nrepeat t:\n  int n in 1..N\n  int a[n] in 0..9\nrequire sum(n) <= N
tree|int n in 2..N/2\nrepeat n-1: edge u, v in 1..n tree
graph|int n in 2..N/10; int m in 1..N/2\nrepeat m: edge u, v in 1..n connected
SHAPES
