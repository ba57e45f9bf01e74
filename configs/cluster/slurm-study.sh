#!/usr/bin/env bash
# Runs a study as a Slurm job array, a shard for each task:
#
#     sbatch --array=1-8 slurm-study.sh study.toml /shared/results [--set KEY=VALUE]...
#
# Every node must see the folder. To finish what a time limit cut short, submit it again.
# ALTGRAD names the program if it is not on PATH.
#SBATCH --job-name=altgrad
#SBATCH --cpus-per-task=4
#SBATCH --output=altgrad-%A_%a.log
set -euo pipefail

file=${1:?give the study file}
out=${2:?give the folder for its results}
shift 2

# Counted from the array's first number, so that 0-7 does as well as 1-8.
count=${SLURM_ARRAY_TASK_COUNT:?submit this with --array=1-N}
if ((SLURM_ARRAY_TASK_MAX - SLURM_ARRAY_TASK_MIN + 1 != count)); then
    echo "the array must have no gaps: --array=1-N" >&2
    exit 2
fi
index=$((SLURM_ARRAY_TASK_ID - SLURM_ARRAY_TASK_MIN + 1))

# exec, so that the SIGTERM at a time limit reaches altgrad, which saves its work.
exec "${ALTGRAD:-altgrad}" run "$file" --out "$out" --shard "$index/$count" \
    --jobs 1 --set "compute.threads=$SLURM_CPUS_PER_TASK" "$@"
