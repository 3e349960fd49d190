// The tile source of each kind of node in a kernel expression.
#pragma once

#include <memory>
#include <vector>

#include "gram/column_index.hpp"
#include "gram/tile_source.hpp"

namespace gramtile {

std::unique_ptr<TileSource> constant_source(double value);

std::unique_ptr<TileSource> counting_source(const Kernel::Counting& kernel,
                                            std::shared_ptr<const Features> rows,
                                            std::shared_ptr<const ColumnIndex> columns);

std::unique_ptr<TileSource> pairwise_source(Kernel::Pairwise kernel,
                                            std::shared_ptr<const Features> rows,
                                            std::shared_ptr<const Features> columns);

/// Reads the matrix of `rows`, at the columns that are the row numbers of `columns`.
std::unique_ptr<TileSource> stored_source(const Features& rows, const Features& columns);

/// The diagonals are those of `inner`.
std::unique_ptr<TileSource> transformed_source(std::shared_ptr<const Transform> transform,
                                               std::unique_ptr<TileSource> inner,
                                               std::vector<double> row_diagonal,
                                               std::vector<double> column_diagonal);

std::unique_ptr<TileSource> combined_source(Kernel::Combination combination,
                                            std::vector<std::unique_ptr<TileSource>> operands);

/// For a kernel that an expression has twice: keeps each thread's last tile, to give it again.
std::unique_ptr<TileSource> remembering_source(std::unique_ptr<TileSource> inner);
/// One of the uses of such a source.
std::unique_ptr<TileSource> forwarding_source(std::shared_ptr<const TileSource> inner);

}  // namespace gramtile
