cmake_minimum_required(VERSION 3.25)
# C, because FindHDF5 needs it.
project(gramtile VERSION 0.1.0 DESCRIPTION "Exact kernel methods on graphs, across MPI ranks"
        LANGUAGES C CXX)

option(BUILD_TESTING "Build the tests" ON)
option(GRAMTILE_WITH_RDKIT "Read SMILES and SDF, with RDKit" ON)
option(GRAMTILE_FUZZ "Build the parsers' libFuzzer targets, with Clang and sanitizers" OFF)
option(GRAMTILE_SANITIZE "Build with ASan, UBSan and the standard library's own checks" OFF)
option(GRAMTILE_COVERAGE "Count the lines that run, for gcov" OFF)
option(GRAMTILE_WERROR "Treat compiler warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()
# -O3 doubles the time of a build and gains nothing: the inner loops are vectorised by hand.
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

include(GNUInstallDirs)
include(cmake/Dependencies.cmake)
include(cmake/Settings.cmake)
include(cmake/Instruments.cmake)
add_subdirectory(src)
include(cmake/Install.cmake)
add_subdirectory(tests/bench EXCLUDE_FROM_ALL)
add_subdirectory(tests/fuzz EXCLUDE_FROM_ALL)

if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
