#pragma once

#include <map>
#include <string>

#include "gram/features.hpp"
#include "gram/vocabulary.hpp"
#include "parallel/job.hpp"

namespace gramtile {

/// The features of some samples for each base kernel of an expression, by the kernel's text. A base
/// kernel that appears twice is there once.
using FeatureSet = std::map<std::string, Features>;

/// Each sample's own k(x,x).
std::vector<double> kernel_diagonal(const Kernel& kernel, const FeatureSet& features);

/// This rank's share of a data set, as a kernel sees it.
struct MappedSamples {
  Partition partition;
  FeatureSet features;
  std::vector<double> diagonal;  ///< Of the whole expression.

  [[nodiscard]] Index size() const { return partition.size(); }
};

/// A kernel together with its training set, whose samples are the columns of every matrix.
class FeatureSpace {
 public:
  /// Fixes the parameters that come from the data. Collective.
  FeatureSpace(Job& job, Kernel kernel, const Samples& training);

  [[nodiscard]] const Kernel& kernel() const { return kernel_; }
  [[nodiscard]] const MappedSamples& training() const { return training_; }
  [[nodiscard]] Index feature_count(const std::string& base) const {
    return vocabularies_.at(base).size();
  }
  /// About the memory that a rank needs to hold the whole training set as a panel.
  [[nodiscard]] double panel_bytes() const { return panel_bytes_; }

  /// Other samples, to be compared with the training set. Collective.
  MappedSamples map(Job& job, const Samples& samples) const;

 private:
  void add_diagonal(Job& job, MappedSamples& mapped) const;

  Kernel kernel_;
  std::map<std::string, Vocabulary> vocabularies_;
  MappedSamples training_;
  double panel_bytes_ = 0;
};

}  // namespace gramtile
