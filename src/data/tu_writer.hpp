#pragma once

#include <string>

#include "core/file.hpp"
#include "data/dataset.hpp"

namespace gramtile {

/// Writes the files `NAME_*.txt` into an empty folder, each rank its own share. Targets whose task
/// is classification become `graph_labels`, and those for regression `graph_attributes`.
/// Collective.
void write_tu(const Communicator& comm, const Dataset& data, const Path& folder,
              const std::string& name);

}  // namespace gramtile
