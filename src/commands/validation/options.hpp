#pragma once

#include "gramtile/commands/options.hpp"

namespace gramtile {

/// Refuses options that do not go together, before any data is read.
void check_validation_options(const ValidationOptions& options);

/// The learner with each regulariser that is to be tried.
std::vector<LearnerOptions> regularisers_of(const CvOptions& options);

}  // namespace gramtile
