#pragma once

#include "gram/feature_space.hpp"
#include "parallel/grid.hpp"
#include "store/result_file.hpp"

namespace gramtile {

/// Writes K(`rows`, training set) as `/K`, in bands of whole rows: memory does not grow with the
/// matrix. `type` is float64 or float32. Collective.
void stream_matrix(Job& job, const Grid& grid, const FeatureSpace& space, const MappedSamples& rows,
                   ResultFile& file, Element type);

/// The narrowest grid whose column panels fit in memory. With one column, each rank computes whole
/// rows and nothing is exchanged. Collective.
GridShape streaming_shape(const Job& job, const FeatureSpace& space);

}  // namespace gramtile
