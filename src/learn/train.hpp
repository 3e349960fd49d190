#pragma once

#include "gram/feature_space.hpp"
#include "learn/convergence.hpp"
#include "learn/fit.hpp"
#include "learn/learners.hpp"
#include "parallel/grid.hpp"

namespace gramtile {

/// Fits any learner to all training samples. Collective.
Fit train(Job& job, const Grid& grid, const FeatureSpace& space, const Problem& problem,
          const LearnerOptions& options);

}  // namespace gramtile
