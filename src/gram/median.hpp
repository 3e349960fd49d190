#pragma once

#include "gram/feature_space.hpp"

namespace gramtile {

/// The median of the distances that are not zero, in the feature space of `kernel`, between up to
/// 1,000 evenly spaced training samples; 1 if there are none. Collective.
double median_distance(Job& job, const FeatureSpace& space, const Kernel& kernel);

}  // namespace gramtile
