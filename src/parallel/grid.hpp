#pragma once

#include "parallel/block_cyclic.hpp"
#include "parallel/communicator.hpp"

namespace gramtile {

struct GridShape {
  int rows = 1;
  int columns = 1;

  /// The squarest shape that is at least as wide as tall, which is the fastest for factorising a
  /// lower triangle.
  static GridShape squarest(int ranks) {
    int rows = 1;
    for (int candidate = 2; candidate <= ranks / candidate; ++candidate) {
      if (ranks % candidate == 0) rows = candidate;
    }
    return {rows, ranks / rows};
  }
};

/// The ranks arranged row by row in a P×Q grid, and the size of the blocks that are dealt to them.
struct Grid {
  Communicator comm;
  GridShape shape;
  Index block = 1;

  [[nodiscard]] int row() const { return comm.rank() / shape.columns; }
  [[nodiscard]] int column() const { return comm.rank() % shape.columns; }

  /// How the rows, or the columns, of a matrix with `size` of them are dealt.
  [[nodiscard]] BlockCyclic row_axis(Index size) const { return {size, block, shape.rows, row()}; }
  [[nodiscard]] BlockCyclic column_axis(Index size) const {
    return {size, block, shape.columns, column()};
  }
};

}  // namespace gramtile
