#pragma once

#include "core/key.hpp"
#include "gramtile/data/sample.hpp"

namespace gramtile {

/// The same for graphs with the same Bemis-Murcko scaffold: the rings, the chains between them, and
/// with `is_molecule` the atoms that a double bond ties to those. All graphs without a ring share
/// one. The rare scaffolds that colour refinement cannot tell apart share one too.
Key scaffold_key(const Graph& graph, bool is_molecule);

}  // namespace gramtile
