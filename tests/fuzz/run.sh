#!/usr/bin/env bash
# Fuzzes parsers under ASan and UBSan: tests/fuzz/run.sh [SECONDS [PARSER...]]
# Each gets five minutes by default. Logs, corpora and any failing input go to build-fuzz/PARSER/.
set -euo pipefail
# shellcheck source=jobs/setup.sh
source "$(dirname "$0")/../../jobs/setup.sh"

seconds=${1:-300}
parsers=("${@:2}")
((${#parsers[@]} > 0)) || parsers=(table tu expression graph6 libsvm)
build=$GRAMTILE_ROOT/build-fuzz

install_packages "${BUILD_PACKAGES[@]}" clang libclang-rt-dev libomp-dev
CC=clang CXX=clang++ cmake -S "$GRAMTILE_ROOT" -B "$build" -G Ninja --log-level=WARNING \
  -DGRAMTILE_FUZZ=ON -DBUILD_TESTING=OFF -DCMAKE_UNITY_BUILD=ON \
  -DCMAKE_CXX_FLAGS_RELEASE="-O1 -gline-tables-only"
cmake --build "$build" --target fuzz_expression fuzz_reader

declare -A seeds=(
  [table]='Title\nid;smiles;y\n"a\n""b";CCO;1,5\nc;c1ccccc1;1.234\n'
  [tu]='1\n1\n2\n2\n@1, 2\n3, 4\n@0\n1\n@a\nb\n1, 2\n1.0\n@1\n2\n@0.5; 1\n1;2\n3;4\n5;6\n@1,2\nNA,3\n'
  [expression]='0.5 * normalize(wl(h=2, edge_labels=false)) + gaussian(linear, gamma=1e-3) * (spectrum + 1)'
  [graph6]='>>graph6<<DQc\nA_\n~??B?\n'
  [libsvm]='+1 qid:3 1:0.5 7:-2 # note\n-1 2:1e3\n'
  [sdf]='t\n\n\n  1  0  0  0  0  0            999 V2000\n    0.0000    0.0000    0.0000 C   0  0\nM  END\n> <y>\n1\n\n$$$$\n'
  [jsonl]='{"graph":{"y":NaN},"nodes":[{"id":1,"label":[1,2],"attributes":[1]},{"id":"b","attributes":2}],"links":[{"source":1,"target":"b"}]}\n'
  [graphml]='<graphml><key id="l" for="node" attr.name="label"/><graph><node id="a"><data key="l">C</data></node><node id="b"/><edge source="a" target="b"/></graph></graphml>'
)

fuzz() {
  local program=$build/bin/fuzz_reader status=0 scratch
  [[ $1 != expression ]] || program=$build/bin/fuzz_expression
  scratch=$(mktemp -d -p /dev/shm)
  # Open MPI does not free all that it allocates.
  (cd "$scratch" && FUZZ_FORMAT=$1 ASAN_OPTIONS=detect_leaks=0 "$program" "$build/$1/corpus" \
    -max_total_time="$seconds" -max_len=1024 -timeout=20 -artifact_prefix="$build/$1/") \
    2>"$build/$1/log" || status=$?
  rm -r "$scratch"
  echo "$1: $(tail -n 1 "$build/$1/log")"
  return "$status"
}

for parser in "${parsers[@]}"; do
  mkdir -p "$build/$parser/corpus"
  printf '%b' "${seeds[$parser]}" >"$build/$parser/corpus/seed"
done
export build seconds
export -f fuzz
# shellcheck disable=SC2016
printf '%s\n' "${parsers[@]}" | xargs -P "$(nproc)" -n 1 bash -c 'fuzz "$1"' -
