#pragma once

#include "kernels/kernel.hpp"
#include "parallel/job.hpp"

namespace gramtile {

/// For `deep`: a row for each of the `vocabulary` features that most samples have, with its key and
/// then its vector. The vectors' dot products are the features' positive pointwise mutual
/// information, cut to its largest eigenvalues. Collective.
Table feature_embedding(Job& job, const Kernel::Counting& base, const Samples& samples,
                        Index dimensions, Index vocabulary);

}  // namespace gramtile
