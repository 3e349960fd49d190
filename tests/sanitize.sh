#!/usr/bin/env bash
# Runs all tests under ASan and UBSan, and fails if they reach less than 90% of the lines in src/.
# It builds into build-sanitize/, and leaves the lines that were missed in coverage.txt there.
set -euo pipefail
# shellcheck source=jobs/setup.sh
source "$(dirname "$0")/../jobs/setup.sh"

export GRAMTILE_BUILD=$GRAMTILE_ROOT/build-sanitize
mkdir -p "$GRAMTILE_BUILD"
find "$GRAMTILE_BUILD" -name '*.gcda' -delete
"$GRAMTILE_ROOT/tests/run.sh" -DGRAMTILE_SANITIZE=ON -DGRAMTILE_COVERAGE=ON \
  -DCMAKE_CXX_FLAGS_RELEASE="-O1 -g1"

# Threads race on gcov's counters. That spoils some counts, but not whether a line ran.
"$(python_environment coverage gcovr==8.3)/bin/gcovr" "$GRAMTILE_BUILD" -j "$(nproc)" \
  --root "$GRAMTILE_ROOT" --filter "$GRAMTILE_ROOT/src/" --gcov-ignore-parse-errors=all \
  --gcov-suspicious-hits-threshold 0 \
  --txt "$GRAMTILE_BUILD/coverage.txt" --print-summary --fail-under-line 90
