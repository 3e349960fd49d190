# Declared in every build, so that lint sees them. Only a GRAMTILE_FUZZ build can link them.
add_executable(fuzz_expression expression_fuzz.cpp)
add_executable(fuzz_reader reader_fuzz.cpp)
foreach(target fuzz_expression fuzz_reader)
  target_link_libraries(${target} PRIVATE gramtile gramtile_settings)
  target_link_options(${target} PRIVATE -fsanitize=fuzzer)
endforeach()
