#pragma once

#include "data/targets.hpp"
#include "gramtile/learn/options.hpp"
#include "learn/model.hpp"

namespace gramtile {

/// Targets as the numbers that a model's outputs should give, for all samples and on every rank.
struct Problem {
  Model model;  ///< Its outputs, with no coefficients yet.
  Targets targets;
  /// Samples × outputs: the value, or ±1 for a class. NaN where it is missing, or where the class
  /// is neither of an output's pair.
  Table wanted;

  [[nodiscard]] Index size() const { return wanted.rows(); }
  /// The position of a sample's class, or 0 for a regression. Negative where it is missing.
  [[nodiscard]] Index stratum(Index sample, Index target) const;
};

/// Two classes share one output; more get one each, or for the SVM one for each pair. Refuses
/// targets that cannot be learned.
Problem pose_problem(const Targets& targets, const LearnerOptions& options);

/// How many of `rows` are in each stratum of a target.
std::vector<Index> stratum_counts(const Problem& problem, Index target,
                                  std::span<const Index> rows);
/// The weight of a loss in each of the strata that have these counts.
std::vector<double> stratum_weights(std::span<const Index> counts, bool balanced);

/// Outputs that are solved for together.
struct System {
  std::vector<Index> samples;  ///< Rising.
  std::vector<double> weights;
  std::vector<Index> outputs;
  Index fitted = 0;  ///< The samples that have the target: the n of `--lambda`.

  /// Samples × outputs.
  [[nodiscard]] Table wanted(const Problem& problem) const {
    return problem.wanted.pick_rows(samples).pick_columns(outputs);
  }
};

enum class Sharing { none, within_target, across_targets };

/// The systems for training on the rising `rows`. Outputs that share one have the same samples and
/// weights.
std::vector<System> systems_of(const Problem& problem, std::span<const Index> rows, bool balanced,
                               Sharing sharing);

/// Alpha or C, for a fit on so many samples.
double regulariser(const LearnerOptions& options, Index fitted);

}  // namespace gramtile
