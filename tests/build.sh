#!/usr/bin/env bash
# Installs what the tests need, and builds into build/. Arguments go to CMake.
set -euo pipefail
# shellcheck source=jobs/setup.sh
source "$(dirname "$0")/../jobs/setup.sh"

install_packages "${BUILD_PACKAGES[@]}" libeigen3-dev libgtest-dev libgmock-dev librapidcheck-dev \
  python3-pytest python3-h5py python3-sklearn procps time
# Only root can start the test cluster. Its daemons run in a folder of their own, not as services.
if ((EUID == 0)); then install_packages slurmctld slurmd slurm-client munge iproute2; fi
build_gramtile -DBUILD_TESTING=ON "$@"
