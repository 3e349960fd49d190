#pragma once

#include <span>

#include "core/key.hpp"
#include "kernels/base_kernel.hpp"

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

/// Maps a sample to counts φ(x).
class FeatureMap : public BaseKernel {
 public:
  virtual void count(const Sample& sample, FeatureSink& sink) const = 0;

  /// False if its counts are real numbers, which are then summed in double precision.
  [[nodiscard]] virtual bool whole_counts() const { return true; }
  /// True if it gives a key for each vertex, in order, and perhaps so again for further rounds.
  [[nodiscard]] virtual bool counts_vertices() const { return false; }
};

/// What one feature adds to a counting kernel, given its counts in the two samples.
enum class Overlap { product, minimum };

}  // namespace gramtile
