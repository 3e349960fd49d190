#pragma once

#include "commands/steps/run.hpp"
#include "kernels/candidates.hpp"
#include "learn/validation/selection.hpp"

namespace gramtile {

/// Tries every kernel with every regulariser, and refits the best while its matrix is at hand.
/// Everything is collective.
class Search {
 public:
  /// The refit is on the `refit_rows` of `data`, and kernels take their parameters from those
  /// alone.
  Search(Run& run, const Experiment& experiment, const Dataset& data,
         std::vector<Index> refit_rows);

  void run(std::span<const Kernel> kernels);

  [[nodiscard]] const Selection& selection() const { return selection_; }
  [[nodiscard]] const std::vector<std::string>& candidates() const { return candidates_; }
  [[nodiscard]] Index best_kernel() const {
    return selection_.best() / std::ssize(experiment_.regularisers);
  }
  [[nodiscard]] const LearnerOptions& best_learner() const {
    return experiment_.regularisers[selection_.best() % std::ssize(experiment_.regularisers)];
  }
  [[nodiscard]] const Fit& fit() const { return fit_; }
  [[nodiscard]] const Grid& grid() const { return grid_; }

 private:
  FeatureSpace feature_space(const Kernel& kernel);
  void refit(const DistributedMatrix& matrix);

  Run& run_;
  const Experiment& experiment_;
  const Dataset& data_;
  std::vector<Index> refit_rows_;
  Grid grid_;
  Selection selection_;
  std::vector<std::string> candidates_;
  Fit fit_;
  Index fitted_candidate_ = -1;
};

}  // namespace gramtile
