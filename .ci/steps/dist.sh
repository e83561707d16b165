#!/usr/bin/env bash
# Builds the archive and the wheel, installs each in a clean place, and judges with them.
# Then runs the action's script with that judge, on a repository of problems.
set -euo pipefail

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
# An ordinary user must reach the Python that the wheel is installed for. Zig keeps a cache.
export PATH=/usr/bin:$PATH XDG_CACHE_HOME=$DOMARE_CI_TOOLS/dist-cache

# The release profile would take several times as long.
DOMARE_DIST_PROFILE=dev packaging/dist.sh "$scratch/dist"
packaging/try.sh "$scratch/dist" full

tar -xf "$scratch"/dist/*.tar.gz -C "$scratch" --strip-components 1
action=$PWD/packaging/verify-action.sh
cd "$scratch"
for problem in first "and second"; do
    mkdir -p "problems/$problem/submissions/accepted"
    echo 'time_limit = 20' > "problems/$problem/problem.toml"
    echo 21 > "problems/$problem/1.in"
    echo 42 > "problems/$problem/1.ans"
    # shellcheck disable=SC2016 # It is the submission's source.
    echo 'read -r n; echo $((2 * n))' > "problems/$problem/submissions/accepted/double.sh"
done

# expect STATUS COUNT PROBLEMS: the action verifies that many problems, and exits with the status.
expect() {
    local status=0
    PATH=$scratch/bin:$PATH XDG_CACHE_HOME=$scratch/cache PROBLEMS=$3 FLAGS=$'--format=json\n--jobs=1\n' \
        "$action" > report.json || status=$?
    if ((status != $1)) || ! jq -e ".problems | length == $2" report.json; then
        cat report.json
        echo "the action on $3: exit $status, wanted exit $1 and $2 problems" >&2
        exit 1
    fi
}
expect 0 2 'problems/*/'
echo 43 > problems/first/1.ans
expect 1 2 $'problems/first\nproblems/and second\n'
expect 0 1 'problems/and second'
