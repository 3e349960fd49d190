#pragma once

#include <span>

#include "core/key.hpp"
#include "data/graph.hpp"

namespace gramtile {

/// Takes the features of one sample. A feature is named by a hash of its content, so it means the
/// same on every rank and in every data set.
class FeatureSink {
 public:
  virtual ~FeatureSink() = default;
  /// Counts each of `keys` once more.
  virtual void add(std::span<const Key> keys) = 0;
};

/// Maps a sample to counts φ(x). Several threads call it at once.
class FeatureMap {
 public:
  virtual ~FeatureMap() = default;
  virtual void count(const Graph& graph, FeatureSink& sink) const = 0;
};

/// What one feature adds to a counting kernel, given its counts in the two samples.
enum class Overlap { product, minimum };

}  // namespace gramtile
