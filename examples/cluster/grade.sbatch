#!/usr/bin/env bash
#SBATCH --job-name=grade
#SBATCH --cpus-per-task=2
#SBATCH --threads-per-core=1
#SBATCH --mem-per-cpu=3G
#SBATCH --time=2:00:00
#SBATCH --requeue
#SBATCH --open-mode=append
# One shard. submit.sh starts it as: sbatch --array=1-SHARDS grade.sbatch SHARDS OUT GRADE_ARGUMENT...
set -euo pipefail

shards=$1 folder=$2/shards/$SLURM_ARRAY_TASK_ID-of-$1
shift 2
rm -f "$folder/results.json"
status=0
"${JUDGE:-judge}" grade "$@" --shard "$SLURM_ARRAY_TASK_ID/$shards" --out "$folder" --jobs "$SLURM_CPUS_PER_TASK" ||
    status=$?

# A shard that finished with an incomplete score exits 2. The merge should still run, and says so too.
if ((status == 2)) && [[ -f $folder/results.json ]]; then
    status=0
fi
exit "$status"
