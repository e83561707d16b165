#!/bin/sh
# Calls a Kattis program that gives part of a case, and turns its figure into the group's points, which
# follow Kattis's three arguments. A score is a share of what the case's own answer scores, or else of 1.
# One off that scale counts in full.
feedback=$3 full=1 is_score=false
"${role:?}" "$1" "$2" "$feedback"
status=$?
given=$(cat "$feedback/score.txt" "$feedback/score_multiplier.txt" 2> /dev/null) || :
[ ! -e "$feedback/score.txt" ] || is_score=true
if [ $status = 42 ] && [ "$role" = checker ] && $is_score; then
    mkdir "$feedback/answer"
    # shellcheck disable=SC2094 # The answer is only read.
    checker "$1" "$2" "$feedback/answer/" < "$2"
    case $? in
        42) [ ! -e "$feedback/answer/score.txt" ] || full=$(cat "$feedback/answer/score.txt") ;;
        43) ;;
        *) exit 1 ;;
    esac
    rm -r "$feedback/answer"
fi
rm -f "$feedback/score.txt" "$feedback/score_multiplier.txt"
[ $status = 42 ] || exit $status
echo "${given:-1} $full" | tr '\r\n' '  ' | LC_ALL=C feedback=$feedback awk \
    -v gives_scores="${gives_scores:?}" -v is_score=$is_score -v points="${4:-0}" '{
    if (NF != 2 || $1 != $1 + 0 || $2 != $2 + 0) exit 1
    if (($1 - $2) ^ 2 <= (1e-9 * $2) ^ 2) share = 1
    else if ($1 >= 0 && $1 < $2) share = $1 / $2
    else if (is_score == "true") share = 1
    else exit 1
    if (gives_scores != "true") exit share == 1 ? 42 : 43
    if (share == 0) exit 43
    printf "%.9f\n", share * points > (ENVIRON["feedback"] "/score.txt")
    exit 42
}'
