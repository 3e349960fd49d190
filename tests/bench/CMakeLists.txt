# What the benchmark measures gramtile against.
add_executable(bare_potrf bare_potrf.cpp)
target_link_libraries(bare_potrf PRIVATE gramtile_scalapack gramtile_settings MPI::MPI_CXX)

add_executable(core_rates core_rates.cpp)
target_include_directories(core_rates PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(core_rates PRIVATE gramtile_settings hwy::hwy)
set_target_properties(core_rates PROPERTIES UNITY_BUILD OFF)
