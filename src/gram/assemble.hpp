// Kernel matrices in ScaLAPACK's layout, each rank computing the blocks that it holds, in place. A
// slow assembly is saved in the job's checkpoint. All ranks of the job call these together, but
// `grid` may be that of a team of consecutive ranks: each team then gets a copy.
#pragma once

#include <span>

#include "gram/feature_space.hpp"
#include "linalg/distributed_matrix.hpp"

namespace gramtile {

/// The lower triangle of the matrix of these training samples.
DistributedMatrix assemble_lower(Job& job, const Grid& grid, const FeatureSpace& space,
                                 std::span<const Index> samples);
/// The same times `scale`, which brings its largest entry to about 1.
Distributed<float> assemble_lower_single(Job& job, const Grid& grid, const FeatureSpace& space,
                                         std::span<const Index> samples, double scale);
/// Both triangles, of all training samples.
DistributedMatrix assemble_whole(Job& job, const Grid& grid, const FeatureSpace& space);

/// The memory that a rank needs for this besides the matrix, given the space's `panel_bytes`.
double assembly_bytes(GridShape shape, double panel_bytes);

}  // namespace gramtile
