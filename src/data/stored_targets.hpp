#pragma once

#include "data/targets.hpp"
#include "store/hdf5_file.hpp"

namespace gramtile {

/// Writes `/targets`, `/target_names` and `/classes`, if there are targets.
void write_targets(Hdf5File& file, const Targets& targets);
/// Only the values.
void write_target_values(Hdf5File& file, const Targets& targets);
/// What `write_targets` wrote.
Targets read_targets(const Hdf5File& file);

}  // namespace gramtile
