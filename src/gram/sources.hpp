// The tile source of each kind of node in a kernel expression.
#pragma once

#include <memory>
#include <vector>

#include "gram/column_index.hpp"
#include "gram/tile_source.hpp"

namespace gramtile {

std::unique_ptr<TileSource> constant_source(double value);

std::unique_ptr<TileSource> counting_source(std::shared_ptr<const Features> rows,
                                            std::shared_ptr<const ColumnIndex> columns,
                                            Overlap overlap);

/// The diagonals are those of `inner`.
std::unique_ptr<TileSource> transformed_source(std::shared_ptr<const Transform> transform,
                                               std::unique_ptr<TileSource> inner,
                                               std::vector<double> row_diagonal,
                                               std::vector<double> column_diagonal);

std::unique_ptr<TileSource> combined_source(Kernel::Combination combination,
                                            std::vector<std::unique_ptr<TileSource>> operands);

}  // namespace gramtile
