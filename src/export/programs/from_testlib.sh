#!/bin/sh
# Calls testlib programs for Kattis. An interactor writes the output that a checker then reads.
input=$1 answer=$2 output=$3/output message=$3/judgemessage.txt
[ "${roles:?}" != checker ] || cat > "$output"
for role in $roles; do
    "$role" "$input" "$output" "$answer" 2> "$message"
    status=$?
    case $status in
        0 | 42) ;;
        # An interpreter that crashes exits with 1 too, and that is not the submission's doing.
        1) grep -q -e '^Traceback (most recent call last)' -e '^Exception in thread ' "$message" && exit 1 || exit 43 ;;
        2 | 4 | 7 | 8 | 43) exit 43 ;;
        *) exit $status ;;
    esac
done
exit 42
