#pragma once

#include "data/targets.hpp"
#include "gramtile/learn/options.hpp"
#include "learn/model.hpp"

namespace gramtile {

/// Targets as the numbers that a model's outputs should give, for all samples and on every rank.
struct Problem {
  Model model;    ///< Its outputs, with no coefficients yet.
  Table wanted;   ///< Samples × outputs: the value, or ±1 for a class. NaN where it is missing.
  Table weights;  ///< Samples × targets: the weight of each loss. 0 where the target is missing.
};

/// Two classes share one output; more get one each. Refuses targets that cannot be learned.
Problem pose_problem(const Targets& targets, const LearnerOptions& options);

}  // namespace gramtile
