#pragma once

#include "linalg/dense.hpp"

namespace gramtile {

/// Kernel values between the rows and the columns of this rank's panels, computed on demand and
/// with no communication. Every kernel is one, and every solver takes one.
class TileSource {
 public:
  /// The largest tile that `fill` is quick for. Wide tiles suit it: each row has a set-up cost.
  static constexpr Index kTileRows = 64;
  static constexpr Index kTileColumns = 32768;

  virtual ~TileSource() = default;

  /// Fills `tile` from this row and column of the panels on. Several threads call it at once.
  virtual void fill(Index first_row, Index first_column, const Tile& tile) const = 0;
};

/// Fills a tile of any size, from the first column on, with all of this rank's threads.
void fill_band(const TileSource& source, Index first_row, const Tile& band);

}  // namespace gramtile
