#include "learn/validation/trials.hpp"

#include <fmt/format.h>

#include <cmath>

#include "core/text.hpp"
#include "learn/footprint.hpp"
#include "learn/learners.hpp"

namespace gramtile {

std::vector<double> Experiment::scores(std::span<const Index> rows, const Table& outputs,
                                       const std::string& name) const {
  const Targets& targets = problem.targets;
  Scorer scorer(problem.model);
  scorer.add(targets.pick_rows(rows), outputs);
  std::vector<double> values;
  for (Index target = 0; target < targets.count(); ++target) {
    const Metrics metrics = scorer.metrics_of(target);
    const auto found = std::ranges::find(metrics, name, &Metrics::value_type::first);
    values.push_back(found == metrics.end() ? NAN : found->second);
  }
  return values;
}

Index Experiment::task_count() const {
  return is_ridge(regularisers[0]) ? std::ssize(regularisers) : folds.split_count();
}

Trials::Trials(Job& job, const Experiment& experiment, std::string name)
    : job_(job),
      experiment_(experiment),
      name_(std::move(name)),
      output_values_(experiment.folds.repeats() * std::ssize(experiment.problem.wanted.values())),
      results_(std::ssize(experiment.regularisers),
               output_values_ + experiment.folds.split_count() * experiment.problem.targets.count(),
               -HUGE_VAL) {
  const Buffer<Index> done = job.checkpoint().find<Index>(name_ + " done");
  if (done.empty()) return;
  done_ = done[0];
  std::ranges::copy(job.checkpoint().find<double>(name_), results_.values().begin());
}

void Trials::take(Index number, Index regulariser, const Split& split, const Table& outputs) {
  const Problem& problem = experiment_.problem;
  const auto keep = [&](Index place, double value) {
    if (!std::isnan(value)) results_(regulariser, place) = value;
  };
  if (split.is_inner) {
    Index place = output_values_ + number * problem.targets.count();
    for (const double score : experiment_.scores(split.held, outputs, experiment_.metric))
      keep(place++, score);
    return;
  }
  for (Index k = 0; k < outputs.rows(); ++k) {
    for (Index j = 0; j < outputs.columns(); ++j) {
      if (problem.stratum(split.held[k], problem.model.outputs[j].target) < 0) continue;
      keep((split.repeat * problem.size() + split.held[k]) * outputs.columns() + j, outputs(k, j));
    }
  }
}

void Trials::run(const DistributedMatrix& matrix, const std::function<void()>& report) {
  const Communicator& comm = job_.comm();
  const Index teams = comm.size() / matrix.grid().comm.size();
  const Index team = comm.rank() / matrix.grid().comm.size();
  const Range tasks{0, experiment_.task_count()};
  const auto hold_out = is_ridge(experiment_.regularisers[0]) ? hold_out_ridge : hold_out_path;
  // Teams meet after each wave of tasks.
  for (Index each = 1; done_ < tasks.end;) {
    const Range wave = tasks.window(done_, each * teams);
    const Stopwatch watch;
    comm.together([&] {
      for (Index task = wave.begin + team; task < wave.end; task += teams) {
        hold_out(matrix, experiment_.problem, experiment_.folds, experiment_.regularisers, task,
                 std::bind_front(&Trials::take, this));
      }
    });
    comm.reduce(Reduction::max, results_.values());
    done_ = wave.end;
    report();
    each = job_.checkpoint().next_step_size(each, watch.seconds());
    job_.checkpoint().put(name_, results_.values());
    job_.checkpoint().put(name_ + " done", std::array{done_});
    job_.checkpoint().offer();
  }
}

Table Trials::outputs(Index regulariser) const {
  const Index columns = experiment_.problem.wanted.columns();
  Table values(output_values_ / columns, columns);
  std::ranges::replace_copy(results_.row(regulariser).first(output_values_),
                            values.values().begin(), -HUGE_VAL, NAN);
  return values;
}

double Trials::inner_score(Index regulariser, Index outer) const {
  const Index targets = experiment_.problem.targets.count();
  std::vector<double> scores;
  for (const Index number : indices(experiment_.folds.inner_splits(outer))) {
    const Index first = output_values_ + number * targets;
    scores.push_back(defined_mean(results_.row(regulariser).subspan(first, targets)));
  }
  return defined_mean(scores);
}

Grid team_grid(Job& job, const Grid& whole, const FeatureSpace& space,
               const Experiment& experiment) {
  const int ranks = job.comm().size();
  const Index n = experiment.problem.size();
  Footprint footprint = footprint_of(job, whole, space, n, experiment.problem.wanted.columns());
  const int size = choose_team_size(footprint, experiment.regularisers, experiment.task_count(),
                                    job.spare_bytes());
  if (size < ranks) footprint.shape = GridShape::squarest(size);
  if (is_ridge(experiment.regularisers[0])) require_indexable(footprint.shape, whole.block, n);
  job.require_memory(
      validation_bytes(footprint, experiment.regularisers),
      fmt::format("cross-validation on the matrix of {}", counted(n, "sample")),
      "use more nodes, or choose on fewer samples with --sample and then `fit` on all");
  return {job.comm().split(job.comm().rank() / size), footprint.shape, whole.block};
}

}  // namespace gramtile
