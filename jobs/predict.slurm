#!/usr/bin/env bash
# Applies a model. Arguments after the script's name go to gramtile.
#
# Set your account and the paths below, then:   sbatch predict.slurm
# Or leave the file as it is:   MODEL=model.h5 DATA=/path/to/data sbatch --account=NAME predict.slurm
#
# Memory does not grow with DATA.
#SBATCH --job-name=gramtile-predict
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
MODEL=${MODEL:-model.h5}
OUTPUT=${OUTPUT:-predictions.csv}

# shellcheck source=jobs/launch.sh
source "$(dirname "$(realpath "$(command -v "$GRAMTILE")")")/../share/gramtile/jobs/launch.sh"
run_gramtile "$OUTPUT" predict "$MODEL" "$DATA" --output "$OUTPUT" "$@"
