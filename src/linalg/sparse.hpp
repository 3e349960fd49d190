#pragma once

#include <cstdint>

#include "core/ragged.hpp"
#include "core/table.hpp"

namespace gramtile {

/// Some rows of a sparse matrix, on one rank.
struct SparseRows {
  Index width = 0;
  Ragged<std::uint32_t> columns;
  Buffer<double> values;  ///< One for each of those.

  [[nodiscard]] Index rows() const { return columns.size(); }
  void add(Index column, double value) {
    columns.values.push_back(static_cast<std::uint32_t>(column));
    values.push_back(value);
  }

  /// X·dense
  [[nodiscard]] Table times(const Table& dense) const;
  /// Xᵀ·dense
  [[nodiscard]] Table transposed_times(const Table& dense) const;
  /// The lower triangle of Xᵀ·X.
  [[nodiscard]] Table gram() const;
  void scale_rows(std::span<const double> factors);
};

}  // namespace gramtile
