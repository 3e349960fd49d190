#pragma once

#include "gram/feature_space.hpp"
#include "learn/model.hpp"
#include "linalg/distributed_matrix.hpp"

namespace gramtile {

/// The standard deviation of an observation, with a ridge model read as a Gaussian process
/// (Rasmussen and Williams 2006, sections 2.2 and 2.7). Everything is collective.
class Uncertainty {
 public:
  /// Factorises the training matrix again. `space` and `model` must outlive it.
  Uncertainty(Job& job, const Grid& grid, const FeatureSpace& space, const Model& model);

  /// These rows of `samples` × outputs, on every rank.
  Table deviations(Job& job, const MappedSamples& samples, std::span<const Index> rows) const;

 private:
  /// For the outputs that have the same training samples and ridge.
  struct Factor;

  const Model& model_;
  std::vector<std::shared_ptr<const Factor>> factors_;
};

}  // namespace gramtile
