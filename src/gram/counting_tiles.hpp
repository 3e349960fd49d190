#pragma once

#include "gram/column_index.hpp"
#include "gram/tile_source.hpp"

namespace gramtile {

/// A counting kernel between these `rows` of `features` and these `columns` of `index`. With whole
/// counts, every value is the exact sum, rounded once if it is above 2⁵³.
TileRows open_counting_tile(const Features& features, Range rows, const ColumnIndex& index,
                            Range columns, Overlap overlap);

}  // namespace gramtile
