#pragma once

#include "gram/feature_space.hpp"
#include "parallel/grid.hpp"
#include "store/result_file.hpp"

namespace gramtile {

/// Writes `kernel`, the space's or its distances, between `rows` and the training set as `/K`.
/// Memory does not grow with the matrix: it goes in bands of whole rows, or for a costly kernel in
/// squares, each with its mirror image. `type` is float64 or float32. Collective.
void stream_matrix(Job& job, const Grid& grid, const FeatureSpace& space, const Kernel& kernel,
                   const MappedSamples& rows, ResultFile& file, Element type);

/// The narrowest grid whose column panels fit in memory. With one column, each rank computes whole
/// rows and nothing is exchanged. Collective.
GridShape streaming_shape(const Job& job, const FeatureSpace& space);

}  // namespace gramtile
