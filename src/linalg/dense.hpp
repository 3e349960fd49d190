#pragma once

#include "core/table.hpp"

namespace gramtile {

/// A view of row-major values that something else owns.
struct Tile {
  double* data = nullptr;
  Index rows = 0;
  Index columns = 0;
  Index stride = 0;  ///< From one row to the next.
  /// A hint to whoever fills it: these values are not needed soon, and would only crowd the cache.
  bool bypass_cache = false;

  [[nodiscard]] std::span<double> row(Index i) const {
    return {data + i * stride, static_cast<std::size_t>(columns)};
  }
};

/// Adds tile · (the rows of `factor` from `first_factor_row`) to the rows of `sum` from
/// `first_row`.
void add_product(const Tile& tile, const Table& factor, Index first_factor_row, Table& sum,
                 Index first_row);

/// The time of so many operations at the rate of a matrix product here; 0 where it is negligible.
double seconds_for_flops(double flops);

}  // namespace gramtile
