# shellcheck shell=bash
# Judges the programs beside this file at `full` and `basic`, as root and as an ordinary user. Source it as root.
# A program's name starts with the verdict that it must earn on a problem that asks for twice a number.

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
chmod 755 "$scratch"
cp -r "$(dirname "${BASH_SOURCE[0]}")/programs" "$scratch/programs"
cp "$JUDGE" "$scratch/judge"
mkdir "$scratch/double" "$scratch/swedish" "$scratch/home" "$scratch/settings"
echo 21 | tee "$scratch/swedish/1.in" > "$scratch/double/1.in"
echo 42 > "$scratch/double/1.ans"
# A source in a code page is recoded only for data that is UTF-8 beyond ASCII.
echo 'Två gånger: 42' > "$scratch/swedish/1.ans"
chmod -R a+rX "$scratch"
ordinary=65534
chown "$ordinary" "$scratch/home"
# The ordinary user's PATH comes before the system's.
own_path=$scratch/home/bin
failures=0

# install PROGRAM:PACKAGE...: installs the Debian package of each program that the system lacks.
install() {
    local pair packages=()
    for pair; do
        PATH=/usr/local/bin:/usr/bin command -v "${pair%%:*}" > /dev/null || packages+=("${pair#*:}")
    done
    if ((${#packages[@]})); then
        apt-get update -qq
        apt-get install -y -qq --no-install-recommends "${packages[@]}"
    fi
}

# assert_verdict VERDICT USER LEVEL ARGUMENT...: leaves the report in $scratch/report.json.
assert_verdict() {
    local wanted=$1 user=$2 level=$3 as=(env "XDG_CACHE_HOME=$scratch/cache")
    local problem=(double)
    shift 3
    if [[ $1 == *'Windows 1252'* ]]; then
        problem=(swedish --checker last-number)
    fi
    if [[ $user != root ]]; then
        as=(setpriv --reuid "$ordinary" --regid "$ordinary" --clear-groups
            env -i "HOME=$scratch/home" "PATH=$own_path:/usr/local/bin:/usr/bin:/bin")
    fi
    (cd "$scratch" && "${as[@]}" "XDG_CONFIG_HOME=$scratch/settings" LANG=sv_SE.UTF-8 ./judge run "${problem[@]}" \
        --sandbox "$level" --memory-limit 256 --time-limit 20 --format json "$@") \
        > "$scratch/report.json" 2> "$scratch/said" || true
    if [[ $(jq -r .verdict "$scratch/report.json") != "$wanted" ]]; then
        fail "$* at $level as $user should be $wanted: $(cat "$scratch/report.json" "$scratch/said")"
    fi
}

fail() {
    echo "FAILED: $1" >&2
    failures=$((failures + 1))
}

# try FOLDER ARGUMENT...: every program in the folder, in every setting.
try() {
    local folder=$scratch/programs/$1 before=$failures program name user level
    shift
    for program in "$folder"/AC-letters.*; do
        [[ -f $program ]] || continue
        { printf '\xef\xbb\xbf' && sed 's/$/\r/' "$program"; } > "$folder/AC-från Notepad.${program##*.}"
        iconv -f utf-8 -t windows-1252 "$program" > "$folder/AC-Windows 1252.${program##*.}"
    done
    chmod -R a+rX "$folder"
    local programs=("$folder"/*)
    for program in "${programs[@]}"; do
        name=${program##*/}
        for user in ${USERS:-root ordinary}; do
            for level in ${LEVELS:-full basic}; do
                assert_verdict "${name%%-*}" "$user" "$level" "$program" "$@"
            done
        done
    done
    echo "${folder##*/}${*:+ $*}: ${#programs[@]} programs, $((failures - before)) wrong verdicts"
}
