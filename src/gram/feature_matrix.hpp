#pragma once

#include "gram/feature_space.hpp"
#include "linalg/iteration.hpp"
#include "linalg/sparse.hpp"

namespace gramtile {

/// K = X·Xᵀ + a diagonal, with a row for each of this rank's samples.
struct FeatureMatrix {
  /// The features that several samples have, those with the largest sum of squares first.
  SparseRows shared;
  /// What the others add: most features are in one sample alone.
  std::vector<double> diagonal;
};

/// Whether the kernel has such a form, and a product through it is quicker than one through tiles.
/// Collective.
bool has_sparse_form(const Communicator& comm, const FeatureSpace& space);

/// Of the rising training `samples`. Collective.
FeatureMatrix feature_matrix(Job& job, const FeatureSpace& space, std::span<const Index> samples);

/// About the memory that it takes on a rank, and that each vector in a product adds. Collective.
std::pair<double, double> feature_matrix_bytes(const Communicator& comm, const FeatureSpace& space);

Operator feature_operator(const Communicator& comm, FeatureMatrix matrix);

}  // namespace gramtile
