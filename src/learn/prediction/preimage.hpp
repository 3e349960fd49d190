#pragma once

#include "gram/feature_space.hpp"
#include "learn/model.hpp"

namespace gramtile {

/// Refuses a model that is not a PCA of vectors under `linear` or `gaussian(linear)`.
void require_preimages(const Model& model, const Kernel& kernel);

/// Finds the vector whose image is nearest to a sample's projection on the principal components:
/// exactly for `linear`, and by the fixed-point iteration of Mika et al. 1999 for a Gaussian.
class Preimages {
 public:
  /// `kernel` and `model` must outlive it. Collective.
  Preimages(Job& job, const Kernel& kernel, const Model& model, const Samples& training);

  /// These `rows` × dimensions, on every rank. Collective.
  [[nodiscard]] Table vectors_of(const Samples& samples, std::span<const Index> rows) const;
  /// The pre-images of such vectors, which have these `scores`. Collective.
  Table find(Table points, const Table& scores);

  /// How many did not settle, or lay so far from all training vectors that they could not move.
  [[nodiscard]] Index unsettled() const { return unsettled_; }

 private:
  /// One step for each point. Returns the positions of those that are still moving.
  std::vector<Index> move(Table& points, const Table& weights);

  Communicator comm_;
  const Transform* gaussian_ = nullptr;
  const Model& model_;
  Index samples_;
  Table vectors_;  ///< This rank's training samples.
  std::vector<double> terms_;
  Index unsettled_ = 0;
};

}  // namespace gramtile
