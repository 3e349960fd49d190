#pragma once

#include "learn/fit.hpp"
#include "learn/validation/trials.hpp"

namespace gramtile {

/// Chooses among candidates as their trials come in. Candidates are numbered kernel by kernel, and
/// within a kernel by regulariser.
class Selection {
 public:
  explicit Selection(const Experiment& experiment);

  /// Takes the next kernel's trials.
  void add(const Trials& trials);

  [[nodiscard]] Index best() const { return best_.candidate; }
  [[nodiscard]] double best_score() const { return best_.score; }
  /// Candidates × repeats × scored folds.
  [[nodiscard]] const std::vector<double>& scores() const { return scores_; }
  /// Repeats × folds: the choice of the inner folds, or else the best.
  [[nodiscard]] std::vector<Index> chosen() const;
  /// Of the chosen candidates: (repeats · samples) × outputs.
  [[nodiscard]] const Table& outputs() const { return outputs_; }

  [[nodiscard]] Index scored_folds() const;
  /// A metric of such `outputs`: (repeats · scored folds) × targets.
  [[nodiscard]] Table fold_metric(const Table& outputs, const std::string& name) const;

 private:
  struct Leader {
    Index candidate = -1;
    double score = 0;
  };

  bool challenge(Leader& leader, double score) const;

  const Experiment& experiment_;
  Index candidate_ = 0;
  std::vector<double> scores_;
  Leader best_;
  std::vector<Leader> inner_best_;
  Table outputs_;
};

struct Spread {
  double mean;
  double over_repeats;
  double over_folds;
};

/// Of a `fold_metric`. NaN if it is undefined everywhere.
Spread spread_of(const Table& fold_metric, Index repeats);

}  // namespace gramtile
