add_library(gramtile SHARED)
add_library(gramtile::gramtile ALIAS gramtile)
target_include_directories(gramtile PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_options(gramtile PRIVATE LINKER:-Bsymbolic-functions)
target_link_libraries(gramtile PRIVATE gramtile_settings)
target_compile_features(gramtile PUBLIC cxx_std_20)

# Each layer includes only those before it.
gramtile_layer(core
  SOURCES buffer.cpp file.cpp machine.cpp reporter.cpp simd.cpp stop.cpp text.cpp threads.cpp
          version.cpp
  USES FastFloat::fast_float fmt::fmt hwy::hwy OpenMP::OpenMP_CXX Threads::Threads)
target_compile_definitions(gramtile_core PRIVATE GRAMTILE_VERSION="${PROJECT_VERSION}")

gramtile_layer(parallel
  SOURCES checkpoint.cpp communicator.cpp fetch.cpp job.cpp partition.cpp session.cpp
  USES MPI::MPI_CXX)
target_compile_definitions(gramtile_parallel
  PRIVATE $<$<BOOL:${GRAMTILE_HAS_ROMIO}>:GRAMTILE_HAS_ROMIO>)

gramtile_layer(linalg
  SOURCES block_krylov.cpp cholesky.cpp conjugate_gradients.cpp dense.cpp distributed_matrix.cpp
          eigensolver.cpp shares.cpp sparse.cpp symmetric.cpp woodbury.cpp
  USES gramtile_scalapack MPI::MPI_CXX OpenMP::OpenMP_CXX)

gramtile_layer(store
  SOURCES checksums.cpp hdf5_file.cpp hdf5_handle.cpp heartbeat.cpp pending_output.cpp
          result_file.cpp row_spool.cpp row_stream.cpp
  USES HDF5::HDF5 MPI::MPI_CXX)

gramtile_layer(data
  SOURCES dataset.cpp graph.cpp labels.cpp made_up_molecules.cpp samples.cpp source.cpp
          stored_dataset.cpp stored_samples.cpp targets.cpp tu_writer.cpp)

gramtile_layer(data/input
  SOURCES archive.cpp byte_stream.cpp encoding.cpp input_file.cpp line_reader.cpp line_share.cpp
  USES LibArchive::LibArchive ZLIB::ZLIB)

if(GRAMTILE_WITH_RDKIT)
  set(rdkit_sources molecule_rdkit.cpp)
endif()
gramtile_layer(data/readers
  SOURCES formats.cpp graph6.cpp graphml.cpp hdf5.cpp hdf5_arrays.cpp jsonl.cpp libsvm.cpp
          molecule.cpp ogb.cpp precomputed.cpp
          property_files.cpp reader.cpp record_format.cpp record_reader.cpp rows.cpp sdf.cpp
          table.cpp table_cells.cpp table_layout.cpp tu.cpp vertex_directory.cpp
  SEPARATE_SOURCES ${rdkit_sources}
  USES gramtile_rdkit nlohmann_json::nlohmann_json pugixml::pugixml)

gramtile_layer(kernels
  SOURCES adjacency.cpp arguments.cpp candidates.cpp colours.cpp custom.cpp explicit_map.cpp
          kernel.cpp registry.cpp syntax.cpp
          features/deep.cpp features/graphlet.cpp features/hash_graph.cpp features/histograms.cpp
          features/linear.cpp features/sampled_graphlet.cpp features/shortest_path.cpp
          features/spectrum.cpp features/weisfeiler_lehman.cpp
          pairwise/convolution.cpp pairwise/graph_hopper.cpp pairwise/random_walk.cpp
          pairwise/vertex_kernel.cpp transforms/matern_table.cpp
  SEPARATE_SOURCES pairwise/point_sets.cpp pairwise/product_graph.cpp pairwise/sinc.cpp
                   transforms/gaussian.cpp transforms/matern.cpp transforms/normalize.cpp
                   transforms/powers.cpp transforms/tanimoto.cpp
  USES hwy::hwy)

gramtile_layer(gram
  SOURCES assemble.cpp assembly_spool.cpp balance.cpp column_index.cpp embedding.cpp
          feature_matrix.cpp feature_space.cpp features.cpp key_table.cpp median.cpp moments.cpp
          multiply.cpp panels.cpp preconditioners.cpp sources.cpp stream.cpp tile_operator.cpp
          vocabulary.cpp
  SEPARATE_SOURCES counting_tiles.cpp
  USES hwy::hwy OpenMP::OpenMP_CXX)

gramtile_layer(learn
  SOURCES convergence.cpp explanation.cpp fit.cpp folds.cpp footprint.cpp held_out.cpp learners.cpp
          logistic.cpp metrics.cpp model.cpp neighbours.cpp pca.cpp prediction_file.cpp
          preimage.cpp problem.cpp ridge_direct.cpp ridge_iterative.cpp scaffold.cpp selection.cpp
          stored_model.cpp svm.cpp train.cpp trials.cpp uncertainty.cpp
  SEPARATE_SOURCES working_set.cpp
  USES hwy::hwy)

gramtile_layer(report
  SOURCES colour.cpp learning_figures.cpp matrix_figures.cpp page.cpp plot.cpp result_page.cpp
  USES nlohmann_json::nlohmann_json ZLIB::ZLIB)

gramtile_layer(commands
  SOURCES batch_script.cpp best_rows.cpp calibration.cpp convert.cpp cv.cpp duplicates.cpp
          features.cpp fit.cpp forecast.cpp generate.cpp gram.cpp info.cpp kernels.cpp pca.cpp
          plan.cpp predict.cpp predictor.cpp report.cpp run.cpp search.cpp settings.cpp setup.cpp
          splitting.cpp summary_builder.cpp training.cpp verify.cpp
  USES nlohmann_json::nlohmann_json)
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
