#pragma once

#include <vector>

#include "core/table.hpp"

namespace gramtile {

/// The SVM's dual over a few samples, with all others held fixed: maximise yᵀθ − ½·θᵀKθ within the
/// bounds, at a constant Σθ.
struct WorkingSet {
  /// Every array is padded to an odd multiple of this, with zeros that change nothing.
  static constexpr Index kPadding = 8;

  explicit WorkingSet(Index size);

  /// By sequential minimal optimisation, until no pair violates the optimality conditions by more
  /// than `tolerance`. It gives the same bits with any instruction set.
  void optimise(double tolerance, Index most_steps);

  Table kernel;
  std::vector<double> theta;
  std::vector<double> lower;
  std::vector<double> upper;
  std::vector<double> gradient;
};

}  // namespace gramtile
