#pragma once

#include <vector>

#include "gram/feature_space.hpp"
#include "gramtile/learn/options.hpp"
#include "learn/footprint.hpp"
#include "learn/model.hpp"
#include "linalg/iteration.hpp"
#include "parallel/grid.hpp"

namespace gramtile {

struct PrincipalComponents {
  std::vector<double> eigenvalues;
  std::vector<double> explained_variance_ratio;
  Table scores;  ///< Of this rank's training samples.
  Model model;   ///< Gives the scores of new samples.
  SolverChoice solver;
  Iteration::Status status;  ///< Of the iterative solver.
};

/// Refuses options that PCA cannot take, before any data is read.
void check_component_options(const ComponentOptions& options);

/// How many to look for among n samples.
Index component_count(const ComponentOptions& options, Index n);

/// Collective.
PrincipalComponents find_components(Job& job, const Grid& grid, const FeatureSpace& space,
                                    const ComponentOptions& options);

}  // namespace gramtile
