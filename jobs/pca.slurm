#!/usr/bin/env bash
# Finds kernel principal components. Arguments after the script's name go to gramtile.
#
# Set your account and the paths below, then:   sbatch jobs/pca.slurm
# Or leave the file as it is:   DATA=/path/to/NCI1 sbatch --account=NAME jobs/pca.slurm
#
# The nodes together need up to 16n² bytes, or 32n² for more than n/10 components. Time grows as n³.
#SBATCH --job-name=gramtile-pca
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
OUTPUT=${OUTPUT:-pca.h5}
KERNEL=${KERNEL:-normalize(wl(h=3))}
COMPONENTS=${COMPONENTS:-10}

# srun does not inherit --cpus-per-task in every SLURM release.
srun --mpi=pmix --cpus-per-task="${SLURM_CPUS_PER_TASK:-1}" \
  "$GRAMTILE" pca "$DATA" --kernel "$KERNEL" --components "$COMPONENTS" --output "$OUTPUT" "$@"
