#!/usr/bin/env bash
# Grades a contest on Slurm: a job array with a task for each shard, and a job that merges them.
# Run it again after any failure or change. Each shard then runs only what it lacks.
set -euo pipefail

if (($# < 3)) || [[ ! $1 =~ ^[1-9][0-9]*$ ]]; then
    echo "usage: $0 SHARDS OUT PROBLEM... --submissions DIR_OR_ZIP [FLAG...]" >&2
    exit 2
fi
shards=$1 out=$2
shift 2
scripts=$(dirname "$0")
JUDGE=$(command -v "${JUDGE:-judge}") || { echo "put judge on PATH, or set JUDGE to its path" >&2; exit 2; }
export JUDGE

mkdir -p "$out/logs"
logs=${out//%/%%}/logs
array=$(sbatch --parsable --array="1-$shards" --output="$logs/grade-%A-%a.log" \
    "$scripts/grade.sbatch" "$shards" "$out" "$@")
# On a site with several clusters, the id is followed by ";CLUSTER".
array=${array%%;*}
merge=$(sbatch --parsable --dependency="afterok:$array" --output="$logs/merge-%j.log" \
    "$scripts/merge.sbatch" "$shards" "$out")
echo "Job $array grades, and job ${merge%%;*} then merges into $out. Their logs are in $out/logs."
