#pragma once

#include <span>

#include "gram/panels.hpp"
#include "parallel/grid.hpp"

namespace gramtile {

/// Multiplies rows of kernel values by fixed coefficients, one tile at a time: K is never stored.
class Multiplier {
 public:
  /// `coefficients` has a row for each of this rank's training samples. Collective.
  Multiplier(Job& job, const Grid& grid, const FeatureSpace& space, const Table& coefficients);

  /// K(these rows of `samples`, training set) · coefficients. Every rank gives all the rows, and
  /// gets the whole product. Collective.
  Table apply(Job& job, const MappedSamples& samples, std::span<const Index> rows) const;

 private:
  Multiplier(Job& job, const Grid& grid, const FeatureSpace& space, const Table& coefficients,
             std::span<const Index> columns);

  Grid grid_;
  const FeatureSpace& space_;
  ColumnPanel columns_;
  Table coefficients_;  ///< Of the panel's columns.
};

}  // namespace gramtile
