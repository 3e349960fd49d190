#!/usr/bin/env bash
# Builds gramtile, installs its peers outside the checkout, and runs the benchmark. See --help.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=jobs/setup.sh
source "$here/../../jobs/setup.sh"

install_packages "${BUILD_PACKAGES[@]}" time
build_gramtile -DBUILD_TESTING=OFF
cmake --build "$GRAMTILE_ROOT/build" --target bare_potrf core_rates
peers=$(python_environment peers -r "$here/requirements.txt")
allow_local_mpirun
"$peers/bin/python" "$here/bench.py" --programs "$GRAMTILE_ROOT/build/bin" "$@"
