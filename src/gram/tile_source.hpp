#pragma once

#include <functional>

#include "linalg/dense.hpp"

namespace gramtile {

/// Gives the values of one row of a tile, by its number among the panel's rows. The thread that
/// opened the tile takes each row at most once.
using TileRows = std::function<void(Index row, std::span<double> values)>;

/// Kernel values between the rows and the columns of this rank's panels, computed on demand and
/// with no communication. Every kernel is one, and every solver takes one.
///
/// A tile comes row by row, so that transforms, sums and the consumer all meet a row while it is in
/// the cache: as doubles, a whole tile would have to go out to memory and back.
class TileSource {
 public:
  /// The largest tile that it is quick for. Wide tiles suit it: each row has a set-up cost.
  static constexpr Index kTileRows = 64;
  static constexpr Index kTileColumns = 32768;

  using Open = std::function<TileRows(Range rows, Range columns)>;

  TileSource() = default;
  explicit TileSource(Open open) : open_(std::move(open)) {}

  /// Does the work that a tile's rows share. The tile is not empty, and the source outlives it.
  /// Several threads call this at once.
  [[nodiscard]] TileRows open(Range rows, Range columns) const { return open_(rows, columns); }

  /// A whole tile, from this row and column of the panels on.
  void fill(Index first_row, Index first_column, const Tile& tile) const;

 private:
  Open open_;
};

/// Cuts so many columns of these rows into tiles, and shares those among this rank's threads.
void for_each_tile(Range rows, Index columns, const std::function<void(Range, Range)>& visit);

/// Fills a tile of any size, from the first column on, with all of this rank's threads.
void fill_band(const TileSource& source, Index first_row, const Tile& band);

}  // namespace gramtile
