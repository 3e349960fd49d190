#pragma once

#include "gram/multiply.hpp"

namespace gramtile {

/// For each of these `rows` of `samples`, the `count` training samples nearest in feature space,
/// the earlier of two at one distance first. A row of the result has their positions and then their
/// distances, on every rank. Collective.
Table nearest_neighbours(Job& job, const FeatureSpace& space, const TrainingTiles& tiles,
                         const MappedSamples& samples, std::span<const Index> rows, Index count);

}  // namespace gramtile
