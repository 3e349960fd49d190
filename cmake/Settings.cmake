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

# One layer of the library, from all sources in its folder and the libraries that follow its name.
# It is an object library, so that only it sees its own dependencies' headers.
function(gramtile_layer name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cpp)
  if(NOT GRAMTILE_WITH_RDKIT)
    list(FILTER sources EXCLUDE REGEX "_rdkit\\.cpp$")
  endif()
  # A unity build must leave some files alone: Highway includes one in itself for each instruction
  # set, and RDKit's headers are too heavy to share.
  foreach(source IN LISTS sources)
    file(STRINGS ${source} separate REGEX "^#include <(hwy/foreach_target.h|GraphMol/)")
    if(separate)
      set_source_files_properties(${source} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
    endif()
  endforeach()
  add_library(gramtile_${name} OBJECT ${sources})
  set_target_properties(gramtile_${name} PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
  target_link_libraries(gramtile_${name} PRIVATE gramtile_settings ${ARGN})
  target_sources(gramtile PRIVATE $<TARGET_OBJECTS:gramtile_${name}>)
  target_link_libraries(gramtile PRIVATE ${ARGN})
endfunction()
