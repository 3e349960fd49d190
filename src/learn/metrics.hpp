#pragma once

#include <string>
#include <utility>
#include <vector>

#include "data/targets.hpp"
#include "learn/model.hpp"

namespace gramtile {

/// By name, in the order in which to show them.
using Metrics = std::vector<std::pair<std::string, double>>;

/// A metric that is undefined for these values is left out.
Metrics regression_metrics(std::span<const double> truth, std::span<const double> predicted);
Metrics class_metrics(std::span<const Index> truth, std::span<const Index> predicted);
Metrics ranking_metrics(const std::vector<bool>& positive, std::span<const double> scores);

/// Those that a model's outputs can have.
std::vector<std::string> metric_names(const Model& model);
/// Whether less of it is better.
bool is_error_metric(const std::string& name);
/// The mean of the values that are finite, or NaN.
double defined_mean(std::span<const double> values);

/// Compares a model's outputs with known targets, batch by batch.
class Scorer {
 public:
  /// `model` must outlive the scorer.
  explicit Scorer(const Model& model) : model_(model), seen_(model.target_names.size()) {}

  /// Targets are matched by name; the model's others are not scored.
  void add(const Targets& targets, const Table& outputs);

  /// Each metric's mean over the targets for which it is defined.
  [[nodiscard]] Metrics metrics() const;
  [[nodiscard]] Metrics metrics_of(Index target) const;

 private:
  struct Seen {
    std::vector<double> values;
    std::vector<double> outputs;  ///< The target's first.
    std::vector<Index> classes;
    std::vector<Index> chosen;
  };

  const Model& model_;
  std::vector<Seen> seen_;
  std::vector<std::string> classes_ = model_.classes;  ///< And then those that it never saw.
};

}  // namespace gramtile
