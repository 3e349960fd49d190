#pragma once

#include <span>

#include "core/buffer.hpp"
#include "core/index.hpp"

namespace gramtile {

/// A row-major matrix on one rank.
class Table {
 public:
  Table() = default;
  Table(Index rows, Index columns, double value = 0)
      : rows_(rows), columns_(columns), values_(rows * columns, value) {}
  Table(Index rows, Index columns, Buffer<double> values)
      : rows_(rows), columns_(columns), values_(std::move(values)) {}

  [[nodiscard]] Index rows() const { return rows_; }
  [[nodiscard]] Index columns() const { return columns_; }

  double& operator()(Index row, Index column) { return values_[row * columns_ + column]; }
  double operator()(Index row, Index column) const { return values_[row * columns_ + column]; }

  std::span<double> row(Index i) { return slice(values_, {i * columns_, (i + 1) * columns_}); }
  [[nodiscard]] std::span<const double> row(Index i) const {
    return slice(values_, {i * columns_, (i + 1) * columns_});
  }
  std::span<double> values() { return values_; }
  [[nodiscard]] std::span<const double> values() const { return values_; }

  [[nodiscard]] Table pick_rows(std::span<const Index> positions) const {
    Table picked(std::ssize(positions), columns_);
    for (Index i = 0; i < picked.rows(); ++i) {
      std::ranges::copy(row(positions[i]), picked.row(i).begin());
    }
    return picked;
  }

  /// The inverse of `pick_rows`.
  void place_rows(std::span<const Index> positions, const Table& some) {
    for (Index i = 0; i < some.rows(); ++i)
      std::ranges::copy(some.row(i), row(positions[i]).begin());
  }

  void keep_rows(Index count) { values_.resize((rows_ = count) * columns_); }

  [[nodiscard]] Table pick_columns(std::span<const Index> positions) const {
    Table picked(rows_, std::ssize(positions));
    for (Index i = 0; i < rows_; ++i) {
      for (Index j = 0; j < picked.columns(); ++j) picked(i, j) = (*this)(i, positions[j]);
    }
    return picked;
  }

 private:
  Index rows_ = 0;
  Index columns_ = 0;
  Buffer<double> values_;
};

}  // namespace gramtile
