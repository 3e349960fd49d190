#pragma once

#include <functional>
#include <map>
#include <span>
#include <vector>

#include "core/ragged.hpp"
#include "data/samples.hpp"
#include "kernels/kernel.hpp"
#include "parallel/job.hpp"

namespace gramtile {

/// Holds any sum of products of counts exactly.
__extension__ using WideSum = unsigned __int128;

struct FeatureCount {
  Index feature;
  double count;
};

/// What one base kernel sees of some samples.
struct Features {
  enum class Form { counts, prepared, stored };

  /// For counts, the features that the vocabulary has, in no order. For a stored matrix, one entry
  /// with the number of the sample's row.
  Ragged<FeatureCount> rows;
  /// Each sample's own k(x,x), to which all of its features contribute.
  Buffer<double> diagonal;
  bool whole_counts = true;
  Form form = Form::counts;
  Ragged<std::byte> prepared;  ///< By a pairwise kernel; empty for an unfit sample.
  std::shared_ptr<const StoredMatrix> matrix;
};

/// By their positions in this rank's share.
using UnfitSamples = std::map<Index, UnfitSample>;

/// Gives each key its number, or a negative one if it has none. Collective.
using Numbering = std::function<Buffer<Index>(std::span<const Key>)>;

/// The features of this rank's samples, for each kind of base kernel. Collective.
Features count_features(Job& job, const Kernel::Counting& kernel, const Samples& samples,
                        const Numbering& numbering, UnfitSamples& unfit);
Features prepare_samples(Job& job, const PairwiseKernel& kernel, const Samples& samples,
                         UnfitSamples& unfit);
Features matrix_rows(const Samples& samples);

/// k(x,x) of whole counts, rounded once.
double self_similarity(std::span<const FeatureCount> row, Overlap overlap);

}  // namespace gramtile
