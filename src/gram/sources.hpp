#pragma once

// The tile source of each kind of node in a kernel expression.

#include <memory>

#include "gram/column_index.hpp"
#include "gram/tile_source.hpp"

namespace gramtile {

TileSource constant_source(double value);

TileSource counting_source(const Kernel::Counting& kernel, std::shared_ptr<const Features> rows,
                           std::shared_ptr<const ColumnIndex> columns);

TileSource pairwise_source(Kernel::Pairwise kernel, std::shared_ptr<const Features> rows,
                           std::shared_ptr<const Features> columns);

/// Reads the matrix of `rows`, at the columns that are the row numbers of `columns`.
TileSource stored_source(const Features& rows, const Features& columns);

/// The diagonals are those of `inner`.
TileSource transformed_source(std::shared_ptr<const Transform> transform, TileSource inner,
                              std::vector<double> row_diagonal,
                              std::vector<double> column_diagonal);

TileSource combined_source(Kernel::Combination combination, std::vector<TileSource> operands);

/// For a kernel that an expression has twice: its copies compute each row once between them.
TileSource shared_source(TileSource inner);

}  // namespace gramtile
