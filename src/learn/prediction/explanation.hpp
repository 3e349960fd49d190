#pragma once

#include "gram/feature_space.hpp"

namespace gramtile {

/// Refuses a kernel whose values cannot be shared out among vertices.
void require_explainable(const Kernel& kernel);

/// Each vertex's share of each output. A colour's term is divided equally among the vertices that
/// have it, and denominators are held fixed, so the shares add up to the output less its intercept.
class Explainer {
 public:
  /// `coefficients` has a row for each of this rank's training samples. Both must outlive it.
  Explainer(const FeatureSpace& space, const Table& coefficients);

  /// For each of these rising `rows`, its vertices × outputs, on every rank. Collective.
  Ragged<double> explain(Job& job, const Samples& samples, const MappedSamples& mapped,
                         std::span<const Index> rows) const;

 private:
  struct NewSamples;
  class OneSample;

  /// What is known of one part of the expression, for this rank's training samples.
  struct Part {
    const Kernel* kernel;
    std::vector<double> selves;
    Ragged<FeatureCount> postings;  ///< Of a base kernel: for each feature, samples and counts.
  };

  void add_parts(const Kernel& kernel);

  const FeatureSpace& space_;
  const Table& coefficients_;
  std::map<std::string, Part> parts_;
};

}  // namespace gramtile
