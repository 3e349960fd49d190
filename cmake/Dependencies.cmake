set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI REQUIRED COMPONENTS CXX)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(Threads REQUIRED)

set(HDF5_PREFER_PARALLEL ON)
find_package(HDF5 1.10.7 REQUIRED COMPONENTS C)
if(NOT HDF5_IS_PARALLEL)
  message(FATAL_ERROR "The HDF5 in ${HDF5_INCLUDE_DIRS} is serial. Install libhdf5-openmpi-dev, "
                      "or load a parallel HDF5 and set HDF5_ROOT.")
endif()

find_package(PkgConfig REQUIRED)
set(GRAMTILE_SCALAPACK_LIBRARIES "" CACHE STRING
    "ScaLAPACK, LAPACK and BLAS to link, as a list, instead of those that pkg-config finds")
add_library(gramtile_scalapack INTERFACE)
if(GRAMTILE_SCALAPACK_LIBRARIES)
  target_link_libraries(gramtile_scalapack INTERFACE ${GRAMTILE_SCALAPACK_LIBRARIES})
else()
  # Not find_package: Debian's CMake file for ScaLAPACK names a library that does not exist.
    find_library(SCALAPACK_LIBRARY NAMES scalapack-openmpi scalapack NAMES_PER_DIR REQUIRED)
  pkg_check_modules(OPENBLAS REQUIRED IMPORTED_TARGET openblas)
  target_link_libraries(gramtile_scalapack INTERFACE PkgConfig::OPENBLAS ${SCALAPACK_LIBRARY})
endif()

find_package(CLI11 2 REQUIRED)
find_package(FastFloat REQUIRED)
find_package(fmt 9 REQUIRED)
find_package(hwy 1 REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(LibArchive REQUIRED)
find_package(pugixml REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(XXHASH REQUIRED IMPORTED_TARGET libxxhash>=0.8)

# Debian's RDKit has no CMake package.
add_library(gramtile_rdkit INTERFACE)
if(GRAMTILE_WITH_RDKIT)
  find_path(RDKIT_INCLUDE_DIR GraphMol/RWMol.h PATH_SUFFIXES rdkit)
  find_path(RDKIT_BOOST_INCLUDE_DIR boost/graph/adjacency_list.hpp)
  if(NOT RDKIT_INCLUDE_DIR OR NOT RDKIT_BOOST_INCLUDE_DIR)
    message(FATAL_ERROR "RDKit or Boost is missing. Install librdkit-dev and libboost-dev, or pass "
                        "-DGRAMTILE_WITH_RDKIT=OFF to build without SMILES and SDF.")
  endif()
  foreach(part FileParsers SmilesParse GraphMol RDGeneral)
    find_library(RDKIT_${part}_LIBRARY RDKit${part} REQUIRED)
    target_link_libraries(gramtile_rdkit INTERFACE ${RDKIT_${part}_LIBRARY})
  endforeach()
  target_include_directories(gramtile_rdkit SYSTEM
                             INTERFACE ${RDKIT_INCLUDE_DIR} ${RDKIT_BOOST_INCLUDE_DIR})
  target_compile_definitions(gramtile_rdkit INTERFACE GRAMTILE_WITH_RDKIT)
endif()

# Excluding Open MPI's own MPI-IO is an error where it has no other, so look first.
get_filename_component(mpi_programs "${MPIEXEC_EXECUTABLE}" DIRECTORY)
execute_process(COMMAND "${mpi_programs}/ompi_info" --parsable OUTPUT_VARIABLE mpi_components
                ERROR_QUIET)
string(FIND "${mpi_components}" "mca:io:romio" romio_position)
if(romio_position GREATER_EQUAL 0)
  set(GRAMTILE_HAS_ROMIO ON)
endif()
