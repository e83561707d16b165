# shellcheck shell=bash disable=SC2154
# Judges the programs in programs/habits, which do what a runtime might turn into a wrong verdict. Source it after try.sh.
#
# Each reads five numbers: how deep to recurse, the MiB to hold in one array and in small objects, the MiB of garbage
# to make, and how many lines of 500 bytes to print. It then prints the sum of the first three, and exits abruptly.
# It also fails unless ONLINE_JUDGE is defined.

all_habits="array objects garbage array+garbage objects+garbage output deep deep+garbage large-array many-objects"

# numbers HABIT MIB: the input that shows a habit under a limit.
numbers() {
    local most=$(($2 * 70 / 100)) too_much=$(($2 * 110 / 100)) garbage=$(($2 * 10))
    case $1 in
        nothing | tiny) echo 0 0 0 0 0 ;;
        array) echo 0 $most 0 0 0 ;;
        objects) echo 0 0 $most 0 0 ;;
        garbage) echo 0 0 0 $garbage 0 ;;
        array+garbage) echo 0 $most 0 $garbage 0 ;;
        objects+garbage) echo 0 0 $most $garbage 0 ;;
        output) echo 0 0 0 0 100000 ;;
        deep) echo 1000000 0 0 0 0 ;;
        deep+garbage) echo 1000000 0 0 $garbage 0 ;;
        large-array) echo 0 $too_much 0 0 0 ;;
        many-objects) echo 0 0 $too_much 0 0 ;;
    esac
}

# habits MIB HABITS ARGUMENT...: judges one submission on each of the habits, and prints its peak MiB and CPU seconds.
habits() {
    local limit=$1 wanted=$2 cases=$scratch/habits habit depth array objects lines problems
    shift 2
    rm -rf "$cases"
    mkdir "$cases"
    for habit in $wanted; do
        numbers "$habit" "$limit" > "$cases/$habit.in"
        read -r depth array objects _ lines < "$cases/$habit.in"
        { seq "$lines" | sed "s/.*/$(printf %0499d 0)/" && echo $((depth + array + objects)); } > "$cases/$habit.ans"
    done
    (cd "$scratch/programs/habits" && XDG_CACHE_HOME=$scratch/cache XDG_CONFIG_HOME=$scratch/settings "$scratch/judge" \
        run "$cases" -j1 --checker exact --memory-limit "$limit" --time-limit 120 --format json "$@") \
        > "$scratch/report.json" 2> "$scratch/said" || true
    echo "$* at $limit MiB: $(jq -r '[.cases[] | "\(.name) \(.memory_kib / 1024 | round)/\(.cpu_s * 10 | round / 10)"]
        | join(", ")' "$scratch/report.json")"
    if [[ $(jq '[.cases[] | select(.verdict != "SKIP")] | length' "$scratch/report.json") != $(wc -w <<< "$wanted") ]]; then
        fail "$* was not judged: $(cat "$scratch/report.json" "$scratch/said")"
        return
    fi
    problems=$(jq -r '.cases[]
        | (if .name | test("^(large|many)") then "MLE" elif .name == "tiny" then "AC|MLE" else "AC" end) as $right
        | select(.verdict | test($right) | not)
        | "\(.name) is \(.verdict): \(.message[:300])"' "$scratch/report.json")
    [[ -z $problems ]] || fail "$* at $limit MiB: $problems"
}

# cannot LANGUAGE MIB: the habits that docs/languages.md lists as beyond a runtime.
cannot() {
    case $1/$2 in
        bash/*) echo deep deep+garbage ;;
        go/* | javascript/512 | haskell/512) echo objects+garbage ;;
        pypy3/128) echo deep deep+garbage objects+garbage ;;
        pypy3/512 | python2/128 | python2/512 | python3/128 | php/128) echo deep deep+garbage ;;
        ruby/128) echo deep+garbage ;;
    esac
}

# matrix LANGUAGE ARGUMENT...: every habit at 128 and 512 MiB, and at other limits those that their flags bear on.
matrix() {
    local language=$1 limit wanted
    shift
    for limit in ${LIMITS:-1 128 512 3072 8192 1048576}; do
        case $limit in
            1) wanted=tiny ;;
            3072) wanted="array deep" ;;
            8192 | 1048576) wanted="nothing deep" ;;
            *) wanted=${HABITS:-$all_habits} ;;
        esac
        wanted=$(tr ' ' '\n' <<< "$wanted" | grep -vxFf <(cannot "$language" "$limit" | tr ' ' '\n'))
        habits "$limit" "$wanted" "$@"
    done
}

# Makes habits.jar, for a command.
make_jar() {
    mkdir -p "$scratch/jar"
    cp "$scratch/programs/habits/habits.java" "$scratch/jar/Habits.java"
    javac -d "$scratch/jar/classes" "$scratch/jar/Habits.java"
    jar cfe "$scratch/programs/habits/habits.jar" Habits -C "$scratch/jar/classes" .
    chmod a+r "$scratch/programs/habits/habits.jar"
}
