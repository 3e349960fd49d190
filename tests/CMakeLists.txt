find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)

add_executable(gramtile_tests
  support/graphs.cpp support/main.cpp support/ranks.cpp support/reference.cpp
  core/machine_test.cpp core/text_test.cpp
  parallel/block_cyclic_test.cpp parallel/communicator_test.cpp
  linalg/solvers_test.cpp
  store/mixed_sum_test.cpp store/pending_output_test.cpp
  data/encoding_test.cpp data/labels_test.cpp data/tu_test.cpp
  kernels/custom_test.cpp kernels/expression_test.cpp
  gram/consumers_test.cpp gram/counting_tiles_test.cpp gram/key_table_test.cpp
  learn/pca_test.cpp learn/ridge_test.cpp
  commands/library_test.cpp
  cli/terminal_test.cpp ${PROJECT_SOURCE_DIR}/src/cli/terminal.cpp)
target_include_directories(gramtile_tests PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(gramtile_tests
  PRIVATE gramtile gramtile_settings Eigen3::Eigen GTest::gmock MPI::MPI_CXX rapidcheck)
target_compile_options(gramtile_tests PRIVATE -O0)
set_target_properties(gramtile_tests PROPERTIES UNITY_BUILD_BATCH_SIZE 12)
add_dependencies(gramtile_tests bare_potrf core_rates)

# Sees the public headers alone, as a user's program does.
add_executable(own_kernels examples/own_kernels.cpp)
target_link_libraries(own_kernels PRIVATE gramtile::program)

# Debian's h5py is installed for the system's Python, which need not be the first on the PATH.
function(has_test_modules result python)
  execute_process(COMMAND ${python} -c "import h5py, pytest, sklearn" RESULT_VARIABLE status
                  ERROR_QUIET)
  if(NOT status EQUAL 0)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()
find_program(GRAMTILE_TEST_PYTHON python3 HINTS /usr/bin VALIDATOR has_test_modules REQUIRED)

add_test(NAME one_rank COMMAND gramtile_tests --gtest_brief=1)
add_test(NAME six_ranks
  COMMAND ${MPIEXEC_EXECUTABLE} -np 6 $<TARGET_FILE:gramtile_tests> --gtest_brief=1
          --gtest_filter=Distributed*)
add_test(NAME program
  COMMAND ${GRAMTILE_TEST_PYTHON} -B -m pytest -q -rs -p no:cacheprovider
          ${CMAKE_CURRENT_SOURCE_DIR}/cli)

set(test_environment
  GRAMTILE=$<TARGET_FILE:gramtile_cli>
  GRAMTILE_MPIRUN=${MPIEXEC_EXECUTABLE}
  RC_PARAMS=seed=1
  # Any user, more ranks than cores, and shared memory alone, which also starts fastest.
  OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
  OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
  OMPI_MCA_mpi_yield_when_idle=1 OMP_WAIT_POLICY=passive
  OMPI_MCA_pml=ob1 OMPI_MCA_btl=^tcp,openib,ofi,uct
  # After a refusal, mpirun would wait two seconds for ranks that have ended already.
  OMPI_MCA_odls_base_sigkill_timeout=0)
set(test_seconds 1200)
if(GRAMTILE_SANITIZE)
  list(APPEND test_environment
    GRAMTILE_TEST_SANITIZED=1
    LSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/support/leaks.txt:print_suppressions=0
    UBSAN_OPTIONS=print_stacktrace=1)
  set(test_seconds 10800)
endif()
set_tests_properties(one_rank six_ranks program
  PROPERTIES ENVIRONMENT "${test_environment}" TIMEOUT ${test_seconds})
if(GRAMTILE_SANITIZE)
  # The leak check would double the time of each of its thousands of launches.
  set_property(TEST program APPEND PROPERTY ENVIRONMENT ASAN_OPTIONS=detect_leaks=0)
endif()
