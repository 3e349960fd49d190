#include "commands/validation/search.hpp"

#include <fmt/format.h>

#include "commands/steps/training.hpp"
#include "gram/assemble.hpp"
#include "learn/on_matrix.hpp"

namespace gramtile {

Search::Search(Run& run, const Experiment& experiment, const Dataset& data,
               std::vector<Index> refit_rows)
    : run_(run),
      experiment_(experiment),
      data_(data),
      refit_rows_(std::move(refit_rows)),
      grid_(run.grid(data.size(), kCholeskyBlock)),
      selection_(experiment),
      fit_(experiment.problem) {
  const Checkpoint& checkpoint = run.job().checkpoint();
  const Buffer<Index> candidate = checkpoint.find<Index>("refitted candidate");
  if (candidate.empty()) return;
  fitted_candidate_ = candidate[0];
  fit_.restore(checkpoint.find<double>("refit"));
}

FeatureSpace Search::feature_space(const Kernel& kernel) {
  Job& job = run_.job();
  if (std::ssize(refit_rows_) == data_.size()) return {job, kernel, data_.samples, &data_.ids};
  const Dataset training = select(job.comm(), data_, refit_rows_);
  const FeatureSpace fitted(job, kernel, training.samples, &training.ids);
  return {job, fitted.kernel(), data_.samples, &data_.ids, fitted.fitted()};
}

void Search::refit(const DistributedMatrix& matrix) {
  const Communicator& comm = run_.comm();
  Buffer<double> state;
  comm.together([&] {
    if (comm.rank() >= matrix.grid().comm.size()) return;  // one team is enough
    state = train_on_matrix(matrix, experiment_.problem, refit_rows_, best_learner()).state();
  });
  comm.broadcast(state);
  fit_.restore(state);
  fitted_candidate_ = selection_.best();
  Checkpoint& checkpoint = run_.job().checkpoint();
  checkpoint.put("refit", state);
  checkpoint.put("refitted candidate", std::array{fitted_candidate_});
}

void Search::run(std::span<const Kernel> kernels) {
  Job& job = run_.job();
  const auto phase = job.phase(Phase::solve);
  const Index tasks = experiment_.task_count();
  const auto all_tasks = static_cast<double>(tasks * std::ssize(kernels));
  Index resumed = 0;
  for (Index k = 0; k < std::ssize(kernels); ++k) {
    const FeatureSpace space = feature_space(kernels[k]);
    for (const LearnerOptions& learner : experiment_.regularisers) {
      const auto [name, value] = named_regulariser(learner);
      candidates_.push_back(fmt::format("{}; {}={}", space.kernel().text, name, value));
    }
    std::optional<DistributedMatrix> matrix;
    const auto assembled = [&]() -> const DistributedMatrix& {
      if (!matrix) matrix = assemble_whole(job, team_grid(job, grid_, space, experiment_), space);
      return *matrix;
    };
    Trials trials(job, experiment_, fmt::format("kernel {}", k));
    resumed += trials.tasks_done();
    if (trials.tasks_done() < tasks) {
      assembled();
      auto step = job.step(fmt::format("kernel {} of {}", k + 1, kernels.size()));
      trials.run(*matrix, [&] {
        step.reach(static_cast<double>(trials.tasks_done()) / static_cast<double>(tasks));
      });
    }
    selection_.add(trials);
    if (selection_.best() > fitted_candidate_) refit(assembled());
    job.checkpoint().offer();
  }
  job.checkpoint().note_resumed(static_cast<double>(resumed) / all_tasks);
  const LearnerOptions& best = best_learner();
  fit_.solver = is_ridge(best) ? direct_ridge_solver(best) : margin_learner(best.name)->solver;
}

}  // namespace gramtile
