#pragma once

#include <span>

#include "core/key.hpp"
#include "data/samples.hpp"

namespace gramtile {

/// Takes the features of one sample. A feature is named by a hash of its content, so it means the
/// same on every rank and in every data set.
class FeatureSink {
 public:
  virtual ~FeatureSink() = default;
  /// Counts each of `keys` once more.
  virtual void add(std::span<const Key> keys) = 0;
  /// Adds weights[i], which is not zero, to keys[i].
  virtual void add(std::span<const Key> keys, std::span<const double> weights) = 0;
};

/// Maps a sample to counts φ(x). Several threads call it at once.
class FeatureMap {
 public:
  virtual ~FeatureMap() = default;
  virtual void count(const Sample& sample, FeatureSink& sink) const = 0;

  /// The part of a sample that it looks at.
  [[nodiscard]] virtual Part part() const { return Part::graph; }
  /// False if its counts are real numbers, which are then summed in double precision.
  [[nodiscard]] virtual bool whole_counts() const { return true; }
};

/// What one feature adds to a counting kernel, given its counts in the two samples.
enum class Overlap { product, minimum };

}  // namespace gramtile
