#pragma once

#include <functional>

#include "core/table.hpp"

namespace gramtile {

/// Multiplies some vectors, the columns of a table, by a symmetric matrix. It takes and gives this
/// rank's share of the rows. Collective.
using Operator = std::function<Table(const Table&)>;

/// An iterative solver as a state and a step, so that whoever runs it can watch, limit and save it.
/// All methods are collective.
class Iteration {
 public:
  struct Status {
    double passes = 0;  ///< Over the matrix.
    double residual = 1;
    bool finished = false;
  };

  virtual ~Iteration() = default;

  virtual void step() = 0;
  /// Enough to go on from here on any number of ranks. It is the same on all of them.
  [[nodiscard]] virtual Buffer<double> state() const = 0;
  virtual void restore(std::span<const double> state) = 0;

  Status status;
};

}  // namespace gramtile
