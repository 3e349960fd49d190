#!/usr/bin/env bash
# Installs what is missing, builds gramtile into build/, and shows it at work on made-up molecules.
set -euo pipefail
# shellcheck source=jobs/setup.sh
source "$(dirname "$0")/setup.sh"

install_packages "${BUILD_PACKAGES[@]}"
build_gramtile -DBUILD_TESTING=OFF "$@"
allow_local_mpirun

results=$GRAMTILE_ROOT/build/quickstart
mkdir -p "$results"
cd "$results"

show() {
  printf '\n$ mpirun -np 2 gramtile %s\n' "$*"
  mpirun -np 2 "$GRAMTILE_ROOT/build/bin/gramtile" "$@" --force
}
show generate molecules --count 500 -o train
show generate molecules --count 200 --seed 1 -o new
show fit train -o model.h5
show predict model.h5 new -o predictions.csv
show pca train -o pca.h5

printf '\nThe results are in %s.\nThe program is %s; try --help.\n' \
  "$results" "$GRAMTILE_ROOT/build/bin/gramtile"
