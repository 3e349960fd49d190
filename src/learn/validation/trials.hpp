#pragma once

#include "gram/feature_space.hpp"
#include "learn/metrics.hpp"
#include "learn/validation/held_out.hpp"
#include "parallel/grid.hpp"

namespace gramtile {

/// What `cv` tries with each kernel.
struct Experiment {
  const Problem& problem;
  Folds folds;
  std::vector<LearnerOptions> regularisers;
  std::string metric;

  /// Of these held-out `rows`, for each target. NaN where it is undefined.
  [[nodiscard]] std::vector<double> scores(std::span<const Index> rows, const Table& outputs,
                                           const std::string& name) const;
  /// The pieces of work that can run side by side.
  [[nodiscard]] Index task_count() const;
};

/// One kernel's outputs for the outer splits and scores for the inner ones, at every regulariser.
class Trials {
 public:
  /// Takes what the checkpoint has under `name`.
  Trials(Job& job, const Experiment& experiment, std::string name);

  [[nodiscard]] Index tasks_done() const { return done_; }

  /// Shares the remaining tasks among the teams, each of which has the whole `matrix`. It calls
  /// `report` as they are done. Collective over the job.
  void run(const DistributedMatrix& matrix, const std::function<void()>& report);

  /// (Repeats · samples) × outputs. NaN where a sample is never held out, or lacks the target.
  [[nodiscard]] Table outputs(Index regulariser) const;
  /// The mean over the inner splits of an outer one.
  [[nodiscard]] double inner_score(Index regulariser, Index outer) const;

 private:
  void take(Index number, Index regulariser, const Split& split, const Table& outputs);

  Job& job_;
  const Experiment& experiment_;
  std::string name_;
  Index output_values_;
  /// A row for each regulariser. What is not known yet is −∞, so a maximum merges the teams' rows.
  Table results_;
  Index done_ = 0;
};

/// The grid of this rank's team: as many equal teams as have work, and room for the matrix each.
/// Refuses if even one has none. Collective.
Grid team_grid(Job& job, const Grid& whole, const FeatureSpace& space,
               const Experiment& experiment);

}  // namespace gramtile
