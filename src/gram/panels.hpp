#pragma once

#include <map>
#include <memory>
#include <span>
#include <string>

#include "gram/column_index.hpp"
#include "gram/feature_space.hpp"
#include "gram/tile_source.hpp"

namespace gramtile {

/// Some training samples, brought to this rank and indexed to be the columns of tiles. Any lists of
/// columns and rows will do: the blocks of a grid, a fold, a working set.
class ColumnPanel {
 public:
  /// `space` must outlive the panel. Collective.
  ColumnPanel(Job& job, const FeatureSpace& space, std::span<const Index> columns)
      : ColumnPanel(job, space, columns, space.kernel()) {}
  /// For one part of the space's kernel.
  ColumnPanel(Job& job, const FeatureSpace& space, std::span<const Index> columns,
              const Kernel& kernel);

  /// Brings these `rows` of `samples` to this rank. The source may outlive the panel. Collective.
  TileSource tiles(Job& job, const MappedSamples& samples, std::span<const Index> rows) const;

 private:
  class Builder;

  const Kernel& kernel_;
  std::shared_ptr<const FeatureSet> columns_;  ///< Without the counts, which the indexes have.
  std::map<std::string, std::shared_ptr<const ColumnIndex>> indexes_;
};

}  // namespace gramtile
