#pragma once

#include <string>
#include <vector>

namespace gramtile {

/// The vector instruction sets that this build has and this processor runs, fastest first: some of
/// `avx512`, `avx2`, `sse4` and `neon`, and then `portable`.
std::vector<std::string> instruction_sets();

/// Makes all vector code use one of `instruction_sets()`, and refuses any other name.
void use_instruction_set(const std::string& name);

/// The one in use: the fastest, until another is chosen.
std::string instruction_set();

}  // namespace gramtile
