// Rough inverses of K + D, for a positive diagonal D. Each takes K for a matrix of low rank, which
// has its large eigenvalues. Adding the diagonal of the remainder measured worse. `ridge` is this
// rank's part of D, and `room` the bytes that a rank may spend. Both are collective.
#pragma once

#include "gram/feature_matrix.hpp"

namespace gramtile {

/// For any kernel, by randomly pivoted Cholesky (Chen, Epperly, Tropp and Webber 2022) over the
/// rising training `samples`.
Operator pivoted_preconditioner(Job& job, const FeatureSpace& space, std::span<const Index> samples,
                                std::vector<double> ridge, double room);

/// Its rank and its bytes, where a rank has at most `share` of the n samples.
Index pivot_count(Index n, Index share, double room);
double pivoted_bytes(Index share, Index pivots);

/// From the heaviest features.
Operator feature_preconditioner(const Communicator& comm, const FeatureMatrix& matrix,
                                std::vector<double> ridge, double room);

}  // namespace gramtile
