#include "commands/validation/findings.hpp"

#include <cmath>
#include "commands/steps/training.hpp"
#include "core/errors.hpp"
#include "core/text.hpp"
#include "data/stored_targets.hpp"
#include "gram/multiply.hpp"

namespace gramtile {

void describe_best(Run& run, const Experiment& experiment, const Search& search,
                   const KernelCandidate& candidate, const std::string& kernel) {
  SummaryBuilder& summary = run.summary();
  const auto [name, value] = named_regulariser(search.best_learner());
  const double score = search.selection().best_score();
  summary.line("best", fmt::format("{} {:g} with that kernel, of {}, by {}", name, value,
                                   counted(std::ssize(search.candidates()), "candidate"),
                                   experiment.metric));
  summary.set("metric", experiment.metric);
  summary.set("best/kernel", kernel);
  summary.set("best/" + name, value);
  if (std::isnan(score)) {
    run.job().warn(experiment.metric +
                   " is undefined in every fold, so the first candidate was taken");
    return;
  }
  summary.set("best_score", score);
  std::vector<double> values;
  for (const LearnerOptions& learner : experiment.regularisers)
    values.push_back(named_regulariser(learner).second);
  std::vector<std::string> edges = candidate.at_edge;
  if (is_at_edge(value, values)) edges.push_back(fmt::format("{}={:g}", name, value));
  if (edges.empty()) return;
  run.job().warn(
      fmt::format("the best candidate is at the edge of its list ({}); a better one may lie beyond",
                  join(edges)));
}

void write_fold_metrics(Run& run, ResultFile& file, const Experiment& experiment,
                        const Selection& selection, bool reported) {
  const Folds& folds = experiment.folds;
  const Model& model = experiment.problem.model;
  SummaryBuilder& summary = run.summary();
  std::vector<std::string> parts;
  for (const std::string& name : metric_names(model)) {
    const Table values = selection.fold_metric(selection.outputs(), name);
    const Spread spread = spread_of(values, folds.repeats());
    if (std::isnan(spread.mean)) continue;
    file.edit([&](Hdf5File& hdf5) {
      hdf5.write("/fold_metrics/" + name,
                 {{"repeat", folds.repeats()},
                  {"fold", selection.scored_folds()},
                  {"target", values.columns()}},
                 values.values());
    });
    parts.push_back(fmt::format("{} {:.4g}", name, spread.mean));
    if (values.rows() > 1) parts.back() += fmt::format(" (sd {:.2g})", spread.over_folds);
    summary.set((reported ? "metrics/" : "validation_metrics/") + name, spread.mean);
    if (!reported) continue;
    summary.set("metrics_std/" + name, spread.over_repeats);
    summary.set("metrics_std_folds/" + name, spread.over_folds);
  }
  const std::string estimate = folds.inner_count > 0 ? "nested" : "validation";
  summary.line(estimate, join(parts));
  summary.set("estimate", reported ? estimate : "test");
  if (reported && folds.inner_count == 0)
    summary.line(
        "", "optimistic, since these folds also chose the candidate; --nested and --test are not");
}

void write_search(ResultFile& file, const Experiment& experiment, const Search& search,
                  const std::vector<std::string>& ids) {
  const Folds& folds = experiment.folds;
  const Selection& selection = search.selection();
  const Axis sample{"sample", experiment.problem.size()};
  const Axis repeat{"repeat", folds.repeats()};
  const Axis candidate{"candidate", std::ssize(search.candidates())};
  std::vector<Index> by_sample;
  for (Index i = 0; i < sample.size; ++i) {
    for (const std::vector<Index>& assignment : folds.assignments)
      by_sample.push_back(assignment[i]);
  }
  const Table outputs = selection.outputs().pick_rows(indices({0, sample.size}));
  file.edit([&](Hdf5File& hdf5) {
    hdf5.write("/candidates", {candidate}, search.candidates());
    hdf5.write("/candidate_scores", {candidate, repeat, {"fold", selection.scored_folds()}},
               selection.scores());
    hdf5.set_attribute("/candidate_scores", "metric", experiment.metric);
    hdf5.set_attribute("/candidate_scores", "best", selection.best());
    hdf5.write("/chosen", {repeat, {"fold", folds.count}}, selection.chosen());
    hdf5.write("/folds", {sample, repeat}, by_sample);
    hdf5.write("/fold_ids", {sample}, ids);
    hdf5.write("/out_of_fold", {sample, {"output", outputs.columns()}}, outputs.values());
    write_target_values(hdf5, experiment.problem.targets);
  });
}

void write_test(Run& run, ResultFile& file, const Grid& grid, const FeatureSpace& space,
                const Model& model, const TestSet& test) {
  const MappedSamples mapped = run.map(space, test.data);
  refuse_unfit(run.comm(), mapped, &test.data.ids);
  Table outputs = Multiplier(run.job(), grid, space, model.coefficients)
                      .apply(run.job(), mapped, indices({0, mapped.size()}));
  model.add_intercept(outputs);
  Scorer scorer(model);
  scorer.add(test.targets, outputs);
  describe_metrics(run.summary(), "test", scorer.metrics());
  run.summary().set("test_n", outputs.rows());
  const std::vector<std::string> ids = all_ids(run.comm(), test.data);
  file.edit([&](Hdf5File& hdf5) {
    hdf5.write("/test/ids", {{"sample", outputs.rows()}}, ids);
    hdf5.write("/test/outputs", {{"sample", outputs.rows()}, {"output", outputs.columns()}},
               outputs.values());
  });
}

}  // namespace gramtile
