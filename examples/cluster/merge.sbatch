#!/usr/bin/env bash
#SBATCH --job-name=merge
#SBATCH --mem=1G
#SBATCH --time=0:30:00
#SBATCH --kill-on-invalid-dep=yes
# Joins the shards. submit.sh starts it as: sbatch --dependency=afterok:ARRAY merge.sbatch SHARDS OUT
set -euo pipefail

exec "${JUDGE:-judge}" merge "$2"/shards/*-of-"$1" --out "$2"
