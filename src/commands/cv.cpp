#include <cmath>

#include "commands/search.hpp"
#include "commands/settings.hpp"
#include "commands/setup.hpp"
#include "commands/splitting.hpp"
#include "commands/training.hpp"
#include "core/errors.hpp"
#include "core/text.hpp"
#include "gram/multiply.hpp"
#include "learn/stored_model.hpp"

namespace gramtile {
namespace {

struct TestSet {
  Dataset data;
  Targets targets;
};

std::string selection_metric(const Problem& problem, const std::optional<std::string>& asked) {
  const std::vector<std::string> names = metric_names(problem.model);
  if (asked && std::ranges::count(names, *asked) == 0) {
    refuse("--metric {} is not one of this task's: {}", quote(*asked), join(names));
  }
  if (asked || problem.model.classes.size() != 2) return asked.value_or(names[0]);
  const std::span<const double> signs = problem.wanted.values();
  const auto [rarer, commoner] =
      std::minmax({std::ranges::count(signs, 1), std::ranges::count(signs, -1)});
  return 4 * rarer < commoner ? "roc_auc" : "accuracy";
}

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

/// With `reported`, these are the summary's metrics.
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
  for (Index i = 0; i < outputs.rows(); ++i)
    combine(Kernel::Combination::sum, outputs.row(i), model.intercept);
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

/// DATA2 is read whole, for the same targets.
ReadRequest test_request(const CvOptions& options, const Kernel& kernel, const Schema& training) {
  DataOptions data{
      .path = *options.validation.test_data,
      .targets = options.data.targets.empty() ? training.usual_targets : options.data.targets,
      .skip_invalid = options.data.skip_invalid};
  return comparable_request(std::move(data), kernel, training.contents, training.settings);
}

/// Opens the data, checks every candidate and claims the output, before any long work.
struct Opening {
  Opening(Run& run, const CvOptions& options)
      : splitting(run.comm(), options),
        listed(options.kernel ? kernel_candidates(*options.kernel)
                              : std::vector<KernelCandidate>(1)),
        source(run.job(), request(options)) {
    for (std::size_t k = 0; k < listed.size(); ++k)
      kernels.push_back(chosen_kernel(run.job(), expression(options, k), source.schema()));
    std::vector<Path> inputs = source.schema().files;
    std::ranges::copy(splitting.files(), std::back_inserter(inputs));
    if (options.validation.test_data) {
      test_source.emplace(run.job(), test_request(options, kernels[0], source.schema()));
      std::ranges::copy(test_source->schema().files, std::back_inserter(inputs));
    }
    file.emplace(run.comm(), run.output(options.output, inputs, settings_of(options)), "cv");
  }

  [[nodiscard]] std::optional<std::string> expression(const CvOptions& options,
                                                      std::size_t k) const {
    return options.kernel ? std::optional(listed[k].expression) : std::nullopt;
  }
  [[nodiscard]] ReadRequest request(const CvOptions& options) const {
    ReadRequest wanted = training_request(options.data, expression(options, 0));
    splitting.extend(wanted);
    return wanted;
  }

  Splitting splitting;
  std::vector<KernelCandidate> listed;
  DataSource source;
  std::vector<Kernel> kernels;
  std::optional<DataSource> test_source;
  std::optional<ResultFile> file;
};

/// Takes the test set out of the data, or reads it.
std::optional<TestSet> test_set(Run& run, Opening& opening, const LearnerOptions& learner,
                                Dataset& data, Targets& targets) {
  const auto [kept, held] =
      opening.splitting.set_aside(opening.source, data, pose_problem(targets, learner));
  std::optional<TestSet> test;
  if (!held.empty()) {
    test = {select(run.comm(), data, held), targets.pick_rows(held)};
    data = select(run.comm(), std::move(data), kept);
    targets = targets.pick_rows(kept);
    run.summary().line("", fmt::format("set {} aside to test, which leaves {}",
                                       with_commas(std::ssize(held)), with_commas(data.size())));
  } else if (opening.test_source) {
    test = {run.read(*opening.test_source, "test data")};
    test->targets = resolve_targets(run.comm(), test->data, targets.task);
  }
  return test;
}

Summary cross_validate(Run& run, const CvOptions& options) {
  std::vector<LearnerOptions> regularisers = regularisers_of(options);
  if (options.learner.solver == "mixed" || options.learner.solver == "iterative")
    run.job().warn("cv holds the whole matrix and factorises it, so --solver has no effect");
  Opening opening(run, options);
  ResultFile& file = *opening.file;
  auto [data, targets] = read_labelled(run, opening.source);
  const std::optional<TestSet> test = test_set(run, opening, options.learner, data, targets);
  const Problem problem = describe_problem(run, targets, options.learner);
  const Experiment experiment{problem, opening.splitting.folds(run, problem),
                              std::move(regularisers),
                              selection_metric(problem, options.validation.metric)};
  file.reserve(model_bytes(run.comm(), data, 2 * problem.wanted.columns()));

  const std::vector<Index> rows =
      options.validation.split ? experiment.folds.split(0).train : indices({0, data.size()});
  Search search(run, experiment, data, rows);
  search.run(opening.kernels);

  const auto phase = run.job().phase(Phase::write);
  write_search(file, experiment, search, all_ids(run.comm(), data));
  const Dataset training = select(run.comm(), data, rows);
  const FeatureSpace space = run.feature_space(opening.kernels[search.best_kernel()], training);
  const Model model = model_of(problem, search.best_learner(), search.fit(), rows,
                               training.samples.partition.mine());
  describe_best(run, experiment, search, opening.listed[search.best_kernel()], space.kernel().text);
  describe_fit(run.summary(), problem, rows, search.best_learner(), search.fit());
  write_fold_metrics(run, file, experiment, search.selection(), !test);
  if (test) write_test(run, file, search.grid(), space, model, *test);
  write_model(file, model, space, training, opening.source.schema().settings);
  run.summary().set("n", training.size());
  run.summary().line("result", file.path().string());
  return run.finish(file, options.output, space.kernel().text,
                    fingerprint(run.comm(), training.samples));
}

}  // namespace

Summary cv(const Session& session, const CvOptions& options) {
  return carry_out(session, options.run, [&](Run& run) { return cross_validate(run, options); });
}

}  // namespace gramtile
