#!/usr/bin/env bash
# Cross-validates, and refits the best model. Arguments after the script's name go to gramtile.
#
# Set your account and the paths below, then:   sbatch cv.slurm
# Or leave the file as it is:   DATA=/path/to/data sbatch --account=NAME cv.slurm
#
# The nodes together need about 18n² bytes for ridge, and 8n² for an SVM.
#SBATCH --job-name=gramtile-cv
##SBATCH --account=YOUR_ACCOUNT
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
OUTPUT=${OUTPUT:-cv.h5}
KERNEL=${KERNEL:-tanimoto(wl_oa(h=1..3))}

# shellcheck source=jobs/launch.sh
source "$(dirname "$(realpath "$(command -v "$GRAMTILE")")")/../share/gramtile/jobs/launch.sh"
run_gramtile "$OUTPUT" cv "$DATA" --kernel "$KERNEL" --output "$OUTPUT" "$@"
