#!/usr/bin/env bash
# Installs what is missing, builds into build/, and runs all tests. Arguments go to CMake.
set -euo pipefail
root=$(dirname "$0")/..

"$root/tests/build.sh" "$@"
# Verbose, so that tests that were skipped are named.
ctest --test-dir "${GRAMTILE_BUILD:-$root/build}" --verbose --no-tests=error
