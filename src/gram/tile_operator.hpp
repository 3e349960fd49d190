#pragma once

#include "gram/feature_space.hpp"
#include "linalg/iteration.hpp"
#include "parallel/grid.hpp"

namespace gramtile {

/// Where this rank's training samples are in a rising list of them.
Range own_part(const FeatureSpace& space, std::span<const Index> samples);

/// Whether a tile is quicker to read from memory than to compute again.
bool tiles_are_worth_keeping(const FeatureSpace& space);

/// The kernel matrix of the rising training `samples`, as an operator on each rank's `own_part`. It
/// computes one triangle again in each pass, but for the tiles that are worth keeping and fit in
/// `room` bytes on a rank. `job` and `space` must outlive it. Collective.
Operator tile_operator(Job& job, const Grid& grid, const FeatureSpace& space,
                       std::span<const Index> samples, double room);

/// What a pass over so many vectors of length n takes on a rank, besides its panels.
double tile_pass_bytes(Index n, Index vectors, int threads);

}  // namespace gramtile
