#include "gram/tile_source.hpp"

#include "core/threads.hpp"

namespace gramtile {

void TileSource::fill(Index first_row, Index first_column, const Tile& tile) const {
  if (tile.rows == 0 || tile.columns == 0) return;
  const TileRows take_row =
      open({first_row, first_row + tile.rows}, {first_column, first_column + tile.columns});
  for (Index r = 0; r < tile.rows; ++r) take_row(first_row + r, tile.row(r));
}

void for_each_tile(Range rows, Index columns, const std::function<void(Range, Range)>& visit) {
  if (rows.empty() || columns == 0) return;
  // Rows are shared out first, since each piece of a row pays for the row's set-up.
  const Index threads = thread_count();
  const Index groups =
      std::max(ceil_div(rows.size(), TileSource::kTileRows), std::min(threads, rows.size()));
  const Index pieces =
      std::max(ceil_div(columns, TileSource::kTileColumns), std::min(threads / groups, columns));
  parallel_for(groups * pieces, [&](Index i, int /*thread*/) {
    visit(rows.piece(i / pieces, groups), Range{0, columns}.piece(i % pieces, pieces));
  });
}

void fill_band(const TileSource& source, Index first_row, const Tile& band) {
  for_each_tile({0, band.rows}, band.columns, [&](Range rows, Range columns) {
    source.fill(first_row + rows.begin, columns.begin, band.part(rows, columns));
  });
}

}  // namespace gramtile
