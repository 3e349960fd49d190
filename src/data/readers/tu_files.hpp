#pragma once

#include <optional>
#include <vector>

#include "core/file.hpp"

namespace gramtile {

/// The files of one TUDataset.
struct TuFiles {
  Path edges;
  Path graph_indicator;
  std::optional<Path> vertex_labels;
  std::optional<Path> vertex_attributes;
  std::optional<Path> edge_labels;
  std::optional<Path> graph_labels;
  std::optional<Path> graph_attributes;

  [[nodiscard]] std::vector<Path> all() const;
};

/// Looks in `folder`, or where PyTorch Geometric puts the files below it.
TuFiles find_tu_files(const Path& folder);

}  // namespace gramtile
