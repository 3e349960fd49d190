// Dense linear algebra on one rank.
#pragma once

#include <vector>

#include "core/table.hpp"

namespace gramtile {

/// A view of row-major values that something else owns.
struct Tile {
  double* data = nullptr;
  Index rows = 0;
  Index columns = 0;
  Index stride = 0;  ///< From one row to the next.

  [[nodiscard]] std::span<double> row(Index i) const {
    return {data + i * stride, static_cast<std::size_t>(columns)};
  }
  [[nodiscard]] Tile part(Range some_rows, Range some_columns) const {
    return {data + some_rows.begin * stride + some_columns.begin, some_rows.size(),
            some_columns.size(), stride};
  }
};

inline Tile tile_of(Table& table, Range rows) {
  return {table.values().data() + rows.begin * table.columns(), rows.size(), table.columns(),
          table.columns()};
}
inline Tile tile_of(Table& table) { return tile_of(table, {0, table.rows()}); }

/// A factor of a product: a view that is only read, and perhaps transposed.
struct Operand {
  Operand(const Tile& values) : tile(values) {}  // NOLINT(google-explicit-constructor)
  Operand(const Table& table, Range rows) : tile(tile_of(const_cast<Table&>(table), rows)) {}
  Operand(const Table& table)  // NOLINT(google-explicit-constructor)
      : Operand(table, {0, table.rows()}) {}

  [[nodiscard]] Index rows() const { return is_transposed ? tile.columns : tile.rows; }
  [[nodiscard]] Index columns() const { return is_transposed ? tile.rows : tile.columns; }

  Tile tile;
  bool is_transposed = false;
};

inline Operand transposed(Operand operand) {
  operand.is_transposed = !operand.is_transposed;
  return operand;
}

/// sum += scale · left · right
void add_product(const Operand& left, const Operand& right, const Tile& sum, double scale = 1);
Table product_of(const Operand& left, const Operand& right);
Table transpose(const Table& table);
/// The lower triangle of table · tableᵀ.
Table lower_row_products(const Table& table);

/// Overwrites the lower triangle of a positive definite matrix with its Cholesky factor L.
void factorise_local_cholesky(Table& matrix);
/// Overwrites `sides` with (L·Lᵀ)⁻¹·sides.
void solve_local_cholesky(const Table& factor, Table& sides);

struct Eigenpairs {
  std::vector<double> values;  ///< Largest first.
  Table vectors;               ///< Column j belongs to values[j].
};

/// The `count` largest eigenpairs of a symmetric matrix.
Eigenpairs local_eigenpairs(Table matrix, Index count);

/// The time of so many operations at the rate of a matrix product here; 0 where it is negligible.
double seconds_for_flops(double flops);

}  // namespace gramtile
