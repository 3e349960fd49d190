#!/usr/bin/env bash
# Trains a ridge model. Arguments after the script's name go to gramtile.
#
# Set your account and the paths below, then:   sbatch jobs/fit.slurm
# Or leave the file as it is:   DATA=/path/to/NCI1 sbatch --account=NAME jobs/fit.slurm
#
# The nodes together need 8n² bytes: 80 GB for 100,000 graphs, on at least 6 ranks. Time grows as n³.
#SBATCH --job-name=gramtile-fit
##SBATCH --account=YOUR_ACCOUNT
#SBATCH --nodes=1
#SBATCH --ntasks-per-node=4
#SBATCH --cpus-per-task=1
#SBATCH --mem=0
#SBATCH --time=04:00:00
set -euo pipefail

# Load the modules that gramtile was built with here.

GRAMTILE=${GRAMTILE:-$SLURM_SUBMIT_DIR/build/bin/gramtile}
DATA=${DATA:?set DATA to a file or folder of samples}
OUTPUT=${OUTPUT:-model.h5}
KERNEL=${KERNEL:-tanimoto(wl_oa(h=2))}
ALPHA=${ALPHA:-0.1}

# srun does not inherit --cpus-per-task in every SLURM release.
srun --mpi=pmix --cpus-per-task="${SLURM_CPUS_PER_TASK:-1}" \
  "$GRAMTILE" fit "$DATA" --kernel "$KERNEL" --alpha "$ALPHA" --output "$OUTPUT" "$@"
