#!/bin/sh
# Kattis gives the problem's flag, `scores`, and then the group's points. DOMjudge gives the points alone, or that
# flag alone where it has no group.
if [ "$4" = scores ]; then
    judge_case "$1" "$2" "$3" "$5"
    status=$?
    # Kattis demands a score of an accepted case, and forbids one of a rejected case.
    [ $status != 42 ] || [ -n "$5" ] || echo 0 > "$3/score.txt"
else
    judge_case "$@"
    status=$?
    # DOMjudge takes a group's least score, and passes over a case that has none.
    [ $status != 43 ] || echo 0 > "$3/score.txt"
fi
exit $status
