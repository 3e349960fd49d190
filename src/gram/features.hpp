#pragma once

#include <functional>
#include <span>
#include <vector>

#include "core/ragged.hpp"
#include "data/samples.hpp"
#include "kernels/kernel.hpp"

namespace gramtile {

/// Holds any sum of products of counts exactly.
__extension__ using WideSum = unsigned __int128;

struct FeatureCount {
  Index feature;
  double count;
};

/// What one counting kernel sees of some samples.
struct Features {
  /// Only the features that the vocabulary has, in no order.
  Ragged<FeatureCount> rows;
  /// Each sample's own k(x,x), to which all of its features contribute.
  Buffer<double> diagonal;
  bool whole_counts = true;
};

/// Gives each key its number, or a negative one if it has none. Collective.
using Numbering = std::function<Buffer<Index>(std::span<const Key>)>;

/// The features of this rank's samples. Collective.
Features count_features(const Communicator& comm, const Kernel::Counting& kernel,
                        const Samples& samples, const Numbering& numbering);

/// k(x,x) of whole counts, rounded once.
double self_similarity(std::span<const FeatureCount> row, Overlap overlap);

}  // namespace gramtile
