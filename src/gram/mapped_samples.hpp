#pragma once

#include <map>
#include "gram/features.hpp"

namespace gramtile {

/// The features of some samples for each base kernel of an expression, by the kernel's text. A base
/// kernel that appears twice is there once.
using FeatureSet = std::map<std::string, Features>;

/// Each sample's own k(x,x).
std::vector<double> kernel_diagonal(const Kernel& kernel, const FeatureSet& features);

/// A pair takes about the product of its samples' costs, in nanoseconds. They are 0 unless the
/// kernel is costly, which is to say worth balancing and worth computing only once for a pair.
std::vector<double> sample_costs(const Kernel& kernel, const FeatureSet& features);

/// This rank's share of a data set, as a kernel sees it.
struct MappedSamples {
  Partition partition;
  FeatureSet features;
  std::vector<double> diagonal;  ///< Of the whole expression.
  UnfitSamples unfit;

  [[nodiscard]] Index size() const { return partition.size(); }
};

/// Refuses the most severe of the unfit samples, if there is one. Collective.
void refuse_unfit(const Communicator& comm, const MappedSamples& samples, const Texts* ids);

/// Numbers the keys of the base kernel with this text. Collective.
using NumberingFor = std::function<Buffer<Index>(const std::string&, std::span<const Key>)>;

/// Adds the features of the base kernels that `mapped` lacks, and notes the samples for which
/// `kernel` has no value. Collective.
void map_samples(Job& job, const Kernel& kernel, const Samples& samples, const NumberingFor& number,
                 MappedSamples& mapped);

/// For a base kernel that may take very long on these samples. Collective.
void warn_of_explosion(Job& job, const Kernel& kernel, const Samples& samples);

}  // namespace gramtile
