#!/bin/sh
# Calls testlib programs for Kattis. An interactor writes the output that a checker then reads.
# Where it gives scores, the group's points follow Kattis's three arguments.
input=$1 answer=$2 output=$3/output message=$3/judgemessage.txt share=1
[ "${roles:?}" != checker ] || cat > "$output"
for role in $roles; do
    "$role" "$input" "$output" "$answer" 2> "$message"
    status=$?
    # The verdict follows any debug output. That of `_pc` has no agreed scale, and may exit with any code.
    LC_ALL=C awk '
        /^(ok|wrong answer|wrong output format|unexpected eof|FAIL|points)([^A-Za-z]|$)/ { seen = 1; partial = 0 }
        /partially correct \(-?[0-9]+\)/ && (!seen || /^partially/) { partial = 1 }
        END { exit partial }' "$message" || exit 1
    case $status in
        0 | 42) ;;
        # An interpreter that crashes exits with 1 too, and that is not the submission's doing.
        1) grep -q -e '^Traceback (most recent call last)' -e '^Exception in thread ' "$message" && exit 1 || exit 43 ;;
        2 | 4 | 8 | 43) exit 43 ;;
        7)
            [ "${has_shares:?}" = true ] || exit 43
            share=$(LC_ALL=C awk '
                NF && first == "" { first = $1 }
                /^points/ { last = substr($0, 7); opens = 1 }
                !opens && index($0, "points ") { last = substr($0, index($0, "points ") + 6) }
                END {
                    $0 = last == "" ? first : last
                    if (NF && $1 == $1 + 0 && $1 >= 0 && $1 <= 1) printf "%.17g", $1
                }' "$message")
            [ -n "$share" ] || exit 1
            [ "$share" = 1 ] || break
            ;;
        *) exit $status ;;
    esac
done
[ "$share" != 0 ] || exit 43
if [ "${gives_scores:?}" = true ]; then
    LC_ALL=C awk -v share="$share" -v points="${4:-0}" 'BEGIN { printf "%.9f\n", share * points }' > "$3/score.txt"
elif [ "$share" != 1 ]; then
    exit 43
fi
exit 42
