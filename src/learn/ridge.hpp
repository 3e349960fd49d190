#pragma once

#include "gram/feature_space.hpp"
#include "learn/problem.hpp"
#include "parallel/grid.hpp"

namespace gramtile {

struct RidgeFit {
  Model model;
  double alpha = 0;     ///< Of the first target. With `lambda`, missing values make them differ.
  double residual = 0;  ///< The largest over the outputs, from kernel values computed afresh.
};

/// Refuses options that ridge regression cannot take, before any data is read.
void check_ridge_options(const LearnerOptions& options);

/// Collective.
RidgeFit fit_ridge(Job& job, const Grid& grid, const FeatureSpace& space, const Problem& problem,
                   const LearnerOptions& options);

}  // namespace gramtile
