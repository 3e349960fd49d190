#pragma once

#include <vector>

#include "gram/feature_space.hpp"
#include "gramtile/learn/options.hpp"
#include "learn/model.hpp"
#include "parallel/grid.hpp"

namespace gramtile {

struct PrincipalComponents {
  std::vector<double> eigenvalues;
  std::vector<double> explained_variance_ratio;
  Table scores;  ///< Of this rank's training samples.
  Model model;   ///< Gives the scores of new samples.
};

/// Refuses options that PCA cannot take, before any data is read.
void check_component_options(const ComponentOptions& options);

/// Collective.
PrincipalComponents find_components(Job& job, const Grid& grid, const FeatureSpace& space,
                                    const ComponentOptions& options);

}  // namespace gramtile
