# shellcheck shell=bash
# Functions that the quick start, the tests and the benchmark share. Source this file.

GRAMTILE_ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

BUILD_PACKAGES=(
  g++ cmake ninja-build pkg-config
  openmpi-bin libopenmpi-dev libscalapack-openmpi-dev libopenblas-openmp-dev libhdf5-openmpi-dev
  libcli11-dev libfast-float-dev libfmt-dev libhwy-dev libxxhash-dev
  nlohmann-json3-dev libarchive-dev libpugixml-dev zlib1g-dev librdkit-dev libboost-dev
)

# Installs those of the named Debian packages that are missing. Where it cannot, it says so and goes
# on, since a cluster's modules may provide the same.
install_packages() {
  command -v dpkg-query >/dev/null || return 0
  local package missing=() as_root=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
      missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0

  if ((EUID != 0)); then
    as_root=(sudo)
    [[ -t 0 ]] || as_root+=(--non-interactive)
  fi
  echo "Installing ${missing[*]}"
  if { ((EUID == 0)) || command -v sudo >/dev/null; } &&
    "${as_root[@]}" apt-get update -qq &&
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
      apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null; then
    return 0
  fi
  echo "Could not install them. If the build fails, ask an administrator to run:" >&2
  echo "  apt-get install ${missing[*]}" >&2
}

# Builds into build/, or the folder that GRAMTILE_BUILD names. The arguments go to CMake.
build_gramtile() {
  local build=${GRAMTILE_BUILD:-$GRAMTILE_ROOT/build} generator="Unix Makefiles" cores
  if command -v ninja >/dev/null; then generator=Ninja; fi
  if ! CMAKE_GENERATOR=$generator cmake -S "$GRAMTILE_ROOT" -B "$build" --log-level=WARNING \
    -DCMAKE_UNITY_BUILD=ON "$@"; then
    cat >&2 <<EOF

gramtile needs a C++20 compiler, CMake, pkg-config, MPI, ScaLAPACK, OpenBLAS, parallel HDF5,
Highway, CLI11, fmt, fast_float, xxHash, nlohmann-json, libarchive, zlib, pugixml, and for molecules
RDKit. On Debian 12, install:
  ${BUILD_PACKAGES[*]}
On a cluster, load the modules that provide them; docs/cluster.md says how CMake finds them.
EOF
    return 1
  fi
  # A login node has many cores, and many users.
  cores=$(nproc)
  cmake --build "$build" --parallel "$((cores < 8 ? cores : 8))"
}

# Lets mpirun start ranks on this machine as any user, even with fewer cores than ranks.
allow_local_mpirun() {
  export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
  export OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
  export OMPI_MCA_btl=^tcp,openib,ofi,uct
}

# Makes a Python environment of this name outside the checkout, installs the other arguments into it
# with pip, and prints its folder.
python_environment() {
  local folder=${XDG_CACHE_HOME:-$HOME/.cache}/gramtile/$1
  shift
  install_packages python3-venv >&2
  [[ -x $folder/bin/pip ]] || python3 -m venv "$folder" >&2 || return 1
  "$folder/bin/pip" install --quiet "$@" >&2 || return 1
  echo "$folder"
}
