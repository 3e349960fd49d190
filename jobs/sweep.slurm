#!/usr/bin/env bash
# Cross-validates one kernel in each task of an array. Arguments after the script's name go to gramtile.
#
# Set your account and the paths below, then:   sbatch sweep.slurm
# Or leave the file as it is:   DATA=/path/to/data sbatch --account=NAME sweep.slurm
#
# Task k takes line k of KERNELS, and writes sweep-k.h5. Keep --array in step with that list.
#SBATCH --job-name=gramtile-sweep
##SBATCH --account=YOUR_ACCOUNT
#SBATCH --array=0-2
#SBATCH --nodes=1
#SBATCH --ntasks-per-node=4
#SBATCH --cpus-per-task=1
#SBATCH --mem=0
#SBATCH --time=04:00:00
#SBATCH --signal=B:USR1@90
#SBATCH --requeue
#SBATCH --open-mode=append
set -euo pipefail

# Load the modules that gramtile was built with here.

GRAMTILE=${GRAMTILE:-$(command -v gramtile || echo "$SLURM_SUBMIT_DIR/build/bin/gramtile")}
DATA=${DATA:?set DATA to a file or folder of samples}
KERNELS=(
  'normalize(wl(h=1..5))'
  'tanimoto(wl_oa(h=1..3))'
  'normalize(shortest_path)'
)
KERNEL=${KERNELS[SLURM_ARRAY_TASK_ID]}
OUTPUT=sweep-$SLURM_ARRAY_TASK_ID.h5

# shellcheck source=jobs/launch.sh
source "$(dirname "$(realpath "$(command -v "$GRAMTILE")")")/../share/gramtile/jobs/launch.sh"
run_gramtile "$OUTPUT" cv "$DATA" --kernel "$KERNEL" --output "$OUTPUT" "$@"
