// Outputs for the samples that splits hold out, from both triangles of the matrix of all samples.
// Collective over the matrix's ranks.
#pragma once

#include <functional>

#include "learn/validation/folds.hpp"
#include "linalg/distributed_matrix.hpp"

namespace gramtile {

/// Takes the numbers of a split and of a regulariser, the split, and its held samples × all
/// outputs. Outputs that are not given this time are NaN.
using HeldOutputs = std::function<void(Index, Index, const Split&, const Table&)>;

/// Ridge, for all splits at the regulariser `which`.
void hold_out_ridge(const DistributedMatrix& matrix, const Problem& problem, const Folds& folds,
                    std::span<const LearnerOptions> regularisers, Index which,
                    const HeldOutputs& take);

/// A margin learner, for the split `number` at all regularisers, each starting from the last.
void hold_out_path(const DistributedMatrix& matrix, const Problem& problem, const Folds& folds,
                   std::span<const LearnerOptions> regularisers, Index number,
                   const HeldOutputs& take);

}  // namespace gramtile
