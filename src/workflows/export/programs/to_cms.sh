#!/bin/sh
# Calls `judge_case` for CMS. Contestants see the first line of stderr, so the checker's own words, which may give
# away the answer, go to the jury alone.
feedback=${here:?}/feedback
mkdir "$feedback"
judge_case "$1" "$2" "$feedback/" "${points?}" < "$3" > /dev/null 2> "$here/stderr"
case $? in
    42) outcome=$(cat "$feedback/score.txt" 2> /dev/null) && [ -n "$points" ] || outcome=1 ;;
    43) outcome=0 ;;
    *)
        cat "$here/stderr" "$feedback/judgemessage.txt" >&2
        exit 1
        ;;
esac
echo "$outcome"
case $outcome in
    1 | 1.*)
        echo translate:success >&2
        exit 0
        ;;
    0) echo translate:wrong >&2 ;;
    *) echo translate:partial >&2 ;;
esac
if [ -s "$feedback/judgemessage.txt" ]; then
    echo "ADMIN_MESSAGE: $(head -c 500 "$feedback/judgemessage.txt" | LC_ALL=C tr -c ' -~' ' ')" >&2
fi
