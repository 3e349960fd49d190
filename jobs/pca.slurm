#!/usr/bin/env bash
# Finds principal components. Arguments after the script's name go to gramtile.
#
# Set your account and the paths below, then:   sbatch pca.slurm
# Or leave the file as it is:   DATA=/path/to/data sbatch --account=NAME pca.slurm
#
# A few components need little memory, however many samples there are.
#SBATCH --job-name=gramtile-pca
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
OUTPUT=${OUTPUT:-pca.h5}
KERNEL=${KERNEL:-normalize(wl(h=3))}
COMPONENTS=${COMPONENTS:-10}

# shellcheck source=jobs/launch.sh
source "$(dirname "$(realpath "$(command -v "$GRAMTILE")")")/../share/gramtile/jobs/launch.sh"
run_gramtile "$OUTPUT" pca "$DATA" --kernel "$KERNEL" --components "$COMPONENTS" --output "$OUTPUT" "$@"
