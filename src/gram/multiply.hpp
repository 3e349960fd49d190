#pragma once

#include <span>

#include "gram/panels.hpp"
#include "parallel/grid.hpp"

namespace gramtile {

/// The kernel values between any samples and the training set, one tile at a time: they are never
/// stored. Everything but the accessor is collective.
class TrainingTiles {
 public:
  /// Takes a tile, the positions of its rows in the list that was given, and its place among
  /// `columns()`. Several threads call it at once, each for rows of its own.
  using Visit = std::function<void(const Tile&, std::span<const Index>, Range)>;

  TrainingTiles(Job& job, const Grid& grid, const FeatureSpace& space);

  /// The training samples that this rank compares with.
  [[nodiscard]] const std::vector<Index>& columns() const { return columns_; }

  /// Every rank gives all the `rows`, and each value is visited on one of them.
  void for_each(Job& job, const MappedSamples& samples, std::span<const Index> rows,
                const Visit& visit) const;

  /// K(these rows of `samples`, training set) · coefficients, on every rank. The coefficients are
  /// those of `columns()`.
  Table multiply(Job& job, const MappedSamples& samples, std::span<const Index> rows,
                 const Table& coefficients) const;

 private:
  Grid grid_;
  const FeatureSpace& space_;
  std::vector<Index> columns_;
  ColumnPanel panel_;
};

/// Multiplies rows of kernel values by fixed coefficients.
class Multiplier {
 public:
  /// `coefficients` has a row for each of this rank's training samples. Collective.
  Multiplier(Job& job, const Grid& grid, const FeatureSpace& space, const Table& coefficients);

  [[nodiscard]] const TrainingTiles& tiles() const { return tiles_; }

  /// Every rank gives all the rows, and gets the whole product. Collective.
  Table apply(Job& job, const MappedSamples& samples, std::span<const Index> rows) const {
    return tiles_.multiply(job, samples, rows, coefficients_);
  }

 private:
  TrainingTiles tiles_;
  Table coefficients_;
};

}  // namespace gramtile
