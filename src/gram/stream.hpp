#pragma once

#include "gram/feature_space.hpp"
#include "parallel/grid.hpp"
#include "store/result_file.hpp"

namespace gramtile {

/// Writes `kernel`, the space's or its distances, between `rows` and the training set as `/K`.
/// Memory does not grow with the matrix: it goes in bands of whole rows, or for a costly kernel in
/// squares, each with its mirror image. `type` is float64 or float32. It goes on from the job's
/// checkpoint, and must be the first thing that is written to `file`. Collective.
void stream_matrix(Job& job, const Grid& grid, const FeatureSpace& space, const Kernel& kernel,
                   const MappedSamples& rows, ResultFile& file, Element type);

/// The narrowest grid whose column panels fit in memory. With one column, each rank computes whole
/// rows and nothing is exchanged.
GridShape streaming_shape(int ranks, bool costly, double panel_bytes, double spare);

/// What a rank needs for it, given the space's `panel_bytes`.
double streaming_bytes(GridShape shape, Index columns, int threads, double panel_bytes);

}  // namespace gramtile
