// The ridge solvers that do not hold the matrix in double precision. Both run conjugate gradients
// on exact kernel values, and differ in their preconditioner. Collective.
#pragma once

#include "gram/feature_space.hpp"
#include "learn/fit.hpp"
#include "parallel/grid.hpp"

namespace gramtile {

/// `mixed` if it is true, and `iterative` if not. `name` is that of its state in the checkpoint.
Solution solve_iteratively(Job& job, const Grid& grid, const FeatureSpace& space,
                           const Problem& problem, const System& system,
                           const LearnerOptions& options, bool mixed, const std::string& name);

}  // namespace gramtile
