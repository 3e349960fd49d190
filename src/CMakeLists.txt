add_library(gramtile SHARED)
add_library(gramtile::gramtile ALIAS gramtile)
target_include_directories(gramtile PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_options(gramtile PRIVATE LINKER:-Bsymbolic-functions)
target_link_libraries(gramtile PRIVATE gramtile_settings)
target_compile_features(gramtile PUBLIC cxx_std_20)

# Each layer includes only those before it.
gramtile_layer(core FastFloat::fast_float fmt::fmt hwy::hwy OpenMP::OpenMP_CXX Threads::Threads)
gramtile_layer(parallel MPI::MPI_CXX)
gramtile_layer(linalg gramtile_scalapack MPI::MPI_CXX OpenMP::OpenMP_CXX)
gramtile_layer(store HDF5::HDF5 hwy::hwy MPI::MPI_CXX OpenMP::OpenMP_CXX)
gramtile_layer(data gramtile_rdkit LibArchive::LibArchive nlohmann_json::nlohmann_json
                    pugixml::pugixml ZLIB::ZLIB)
gramtile_layer(kernels hwy::hwy)
gramtile_layer(gram hwy::hwy OpenMP::OpenMP_CXX)
gramtile_layer(learn hwy::hwy)
gramtile_layer(report nlohmann_json::nlohmann_json ZLIB::ZLIB)
gramtile_layer(commands nlohmann_json::nlohmann_json)

target_compile_definitions(gramtile_core PRIVATE GRAMTILE_VERSION="${PROJECT_VERSION}")
target_compile_definitions(gramtile_parallel
  PRIVATE $<$<BOOL:${GRAMTILE_HAS_ROMIO}>:GRAMTILE_HAS_ROMIO>)
# These layers have no inner loops, and optimising them fully would only lengthen the build.
foreach(layer gramtile_report gramtile_commands)
  target_compile_options(${layer} PRIVATE $<$<CONFIG:Release>:-O1>)
endforeach()

# The scripts that `plan` writes have the job scripts' own launch function in them.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/jobs/launch.sh)
file(READ ../jobs/launch.sh launch)
file(CONFIGURE OUTPUT launch.inc CONTENT [[R"script(@launch@)script"]] @ONLY)
target_include_directories(gramtile_commands PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

add_library(gramtile_program SHARED cli/command_flags.cpp cli/command_line.cpp cli/config.cpp
                                    cli/flags.cpp cli/program.cpp cli/terminal.cpp)
add_library(gramtile::program ALIAS gramtile_program)
target_link_libraries(gramtile_program PUBLIC gramtile PRIVATE gramtile_settings CLI11::CLI11)
# Optimising CLI11 would be the longest step of the build.
target_compile_options(gramtile_program PRIVATE -O0)

add_executable(gramtile_cli cli/main.cpp)
set_target_properties(gramtile_cli PROPERTIES OUTPUT_NAME gramtile)
target_link_libraries(gramtile_cli PRIVATE gramtile::program gramtile_settings)
