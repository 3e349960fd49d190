#!/usr/bin/env bash
# Trains a ridge model. Arguments after the script's name go to gramtile.
#
# Set your account and the paths below, then:   sbatch fit.slurm
# Or leave the file as it is:   DATA=/path/to/data sbatch --account=NAME fit.slurm
#
# `gramtile plan DATA --job fit` says how many nodes each solver needs.
#SBATCH --job-name=gramtile-fit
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
OUTPUT=${OUTPUT:-model.h5}
KERNEL=${KERNEL:-tanimoto(wl_oa(h=2))}
ALPHA=${ALPHA:-0.1}

# shellcheck source=jobs/launch.sh
source "$(dirname "$(realpath "$(command -v "$GRAMTILE")")")/../share/gramtile/jobs/launch.sh"
run_gramtile "$OUTPUT" fit "$DATA" --kernel "$KERNEL" --alpha "$ALPHA" --output "$OUTPUT" "$@"
