#!/bin/sh
# Calls a CMS checker for Kattis. Where it gives scores, the group's points follow Kattis's three arguments.
cat > "$3/output"
checker "$1" "$2" "$3/output" > "$3/share" 2> "$3/judgemessage.txt" || exit 1
[ -s "$3/share" ] || exit 1
LC_ALL=C feedback=$3 awk -v gives_scores="${gives_scores:?}" -v points="${4:-0}" '{
    if (NF != 1 || $1 != $1 + 0 || $1 < 0 || $1 > 1) exit 1
    if (gives_scores != "true") exit $1 == 1 ? 42 : 43
    if ($1 == 0) exit 43
    printf "%.9f\n", $1 * points > (ENVIRON["feedback"] "/score.txt")
    exit 42
}' "$3/share"
