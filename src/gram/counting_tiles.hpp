#pragma once

#include "gram/column_index.hpp"
#include "linalg/dense.hpp"

namespace gramtile {

/// Fills `tile` with a counting kernel between the `rows` from `first_row` and the `columns` from
/// `first_column`. With whole counts, every value is the exact sum, rounded once if it is above
/// 2⁵³.
void fill_counting_tile(const Features& rows, Index first_row, const ColumnIndex& columns,
                        Index first_column, Overlap overlap, const Tile& tile);

}  // namespace gramtile
