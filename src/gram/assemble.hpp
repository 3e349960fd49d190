#pragma once

#include <span>

#include "gram/feature_space.hpp"
#include "linalg/distributed_matrix.hpp"

namespace gramtile {

/// The lower triangle of the kernel matrix of these training samples, each rank computing the
/// blocks that it holds, in place. Collective.
DistributedMatrix assemble_lower(Job& job, const Grid& grid, const FeatureSpace& space,
                                 std::span<const Index> samples);

/// The memory that a rank needs for this besides the matrix.
double assembly_bytes(const Grid& grid, const FeatureSpace& space);

}  // namespace gramtile
