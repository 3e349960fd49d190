#pragma once

#include "gram/tile_source.hpp"
#include "parallel/grid.hpp"
#include "parallel/job.hpp"
#include "store/row_stream.hpp"

namespace gramtile {

/// Computes the rows of a grid row's panels, and writes them a band at a time.
class BandWriter {
 public:
  /// The matrix has so many `columns` in all. Collective.
  BandWriter(Job& job, const Grid& grid, TileSource source, Index columns, RowStream& stream);

  /// What a rank holds for a band, in a grid of this shape.
  static double bytes(GridShape shape, Index columns, int threads);

  /// Writes these rows of the panel, which are the matrix's from `first_row` on. Collective over
  /// the grid row. It may throw on some ranks only, once their peers have what they need.
  void write(Range rows, Index first_row);

 private:
  void write_own(Range band, Index first_row);
  Range exchange(Range band);
  void interleave(const Ragged<double>& by_peer, Index rows);

  Job& job_;
  Communicator peers_;
  TileSource source_;
  BlockCyclic columns_;
  RowStream& stream_;
  Index band_rows_;
  Buffer<double> values_;
};

}  // namespace gramtile
