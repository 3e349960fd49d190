#pragma once

#include <map>
#include <string>

#include "gram/features.hpp"
#include "gram/mapped_samples.hpp"
#include "gram/vocabulary.hpp"
#include "parallel/job.hpp"

namespace gramtile {

/// The parameters that come from the data and are more than a number, by name.
using FittedTables = std::map<std::string, Table>;

/// A kernel together with its training set, whose samples are the columns of every matrix.
class FeatureSpace {
 public:
  /// Fixes the parameters that come from the data and are not in `fitted`. Refuses a sample for
  /// which the kernel has no value, by its id if there are `ids`. Collective.
  FeatureSpace(Job& job, const Kernel& kernel, const Samples& training, const Texts* ids = nullptr,
               FittedTables fitted = {});

  [[nodiscard]] const Kernel& kernel() const { return kernel_; }
  [[nodiscard]] const FittedTables& fitted() const { return fitted_; }
  [[nodiscard]] const MappedSamples& training() const { return training_; }
  [[nodiscard]] Index feature_count(const std::string& base) const {
    return vocabularies_.at(base).size();
  }
  /// The number of each key among a base kernel's features, or a negative one. Collective.
  [[nodiscard]] Buffer<Index> look_up(const Communicator& comm, const std::string& base,
                                      std::span<const Key> keys) const {
    return vocabularies_.at(base).look_up(comm, keys);
  }
  /// About the memory that a rank needs to hold the whole training set as a panel.
  [[nodiscard]] double panel_bytes() const { return panel_bytes_; }
  /// Whether `sample_costs` are above 0.
  [[nodiscard]] bool is_costly() const { return costly_; }

  /// Other samples, to be compared with the training set. Collective.
  MappedSamples map(Job& job, const Samples& samples) const;

 private:
  class Fitter;

  Kernel kernel_;
  FittedTables fitted_;
  Index attribute_count_;
  std::map<std::string, Vocabulary> vocabularies_;
  MappedSamples training_;
  double panel_bytes_ = 0;
  bool costly_ = false;
};

}  // namespace gramtile
