# How all of the project's own code is compiled.
add_library(gramtile_settings INTERFACE)
target_include_directories(gramtile_settings INTERFACE ${PROJECT_SOURCE_DIR}/include
                                                       ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(gramtile_settings INTERFACE fmt::fmt PkgConfig::XXHASH)
target_compile_options(
  gramtile_settings
  INTERFACE -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion
            # A designated initialiser leaves the other members at their defaults on purpose.
            -Wno-missing-field-initializers
            # GCC 12 sees overlapping copies in ordinary string code (its bug 105329).
            $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>
            # A fused multiply-add rounds differently, and only some instruction sets have one.
            -ffp-contract=off
            # Or no function of a shared library could be inlined.
            -fno-semantic-interposition
            $<$<BOOL:${GRAMTILE_WERROR}>:-Werror>)
# Highway targets that would lengthen the build and gain nothing, or whose vectors have no size.
target_compile_definitions(
  gramtile_settings
  INTERFACE "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_AVX3_DL|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)")

# One layer of the library: an object library, so that only it sees its own dependencies' headers.
function(gramtile_layer name)
  cmake_parse_arguments(layer "" "" "SOURCES;SEPARATE_SOURCES;USES" ${ARGN})
  string(REPLACE "/" "_" target gramtile_${name})
  list(TRANSFORM layer_SOURCES PREPEND ${name}/)
  list(TRANSFORM layer_SEPARATE_SOURCES PREPEND ${name}/)
  add_library(${target} OBJECT ${layer_SOURCES} ${layer_SEPARATE_SOURCES})
  target_link_libraries(${target} PRIVATE gramtile_settings ${layer_USES})
  # Files that a unity build must leave alone: Highway includes one in itself for each instruction
  # set, and RDKit's headers are too heavy to share.
  set_source_files_properties(${layer_SEPARATE_SOURCES} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  set_target_properties(${target} PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
  target_sources(gramtile PRIVATE $<TARGET_OBJECTS:${target}>)
  target_link_libraries(gramtile PRIVATE ${layer_USES})
endfunction()
