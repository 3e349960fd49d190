#!/usr/bin/env bash
# Writes a Gram matrix. Arguments after the script's name go to gramtile.
#
# Set your account and the paths below, then:   sbatch jobs/gram.slurm
# Or leave the file as it is:   DATA=/path/to/NCI1 sbatch --account=NAME jobs/gram.slurm
#
# The file takes 8n² bytes: 80 GB for 100,000 graphs. The disk sets the pace, so on Lustre first run
# `lfs setstripe -c -1` on the output's folder.
#SBATCH --job-name=gramtile-gram
##SBATCH --account=YOUR_ACCOUNT
#SBATCH --nodes=1
#SBATCH --ntasks-per-node=4
#SBATCH --cpus-per-task=1
#SBATCH --mem=0
#SBATCH --time=01:00:00
set -euo pipefail

# Load the modules that gramtile was built with here.

GRAMTILE=${GRAMTILE:-$SLURM_SUBMIT_DIR/build/bin/gramtile}
DATA=${DATA:?set DATA to a file or folder of samples}
OUTPUT=${OUTPUT:-K.h5}
KERNEL=${KERNEL:-wl(h=5)}

# srun does not inherit --cpus-per-task in every SLURM release.
srun --mpi=pmix --cpus-per-task="${SLURM_CPUS_PER_TASK:-1}" \
  "$GRAMTILE" gram "$DATA" --kernel "$KERNEL" --output "$OUTPUT" "$@"
