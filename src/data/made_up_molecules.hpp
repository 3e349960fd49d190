#pragma once

#include <cstdint>

#include "data/dataset.hpp"

namespace gramtile {

/// Molecule-like graphs of 8 to 35 atoms, with a target that behaves like a solubility: a sum over
/// atoms and groups, plus noise. Molecule i depends on `seed` and i alone.
Dataset made_up_molecules(const Communicator& comm, Index count, std::uint64_t seed);

}  // namespace gramtile
