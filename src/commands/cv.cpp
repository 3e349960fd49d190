#include <cmath>

#include "commands/steps/settings.hpp"
#include "commands/steps/setup.hpp"
#include "commands/steps/training.hpp"
#include "commands/validation/findings.hpp"
#include "commands/validation/options.hpp"
#include "commands/validation/search.hpp"
#include "commands/validation/splitting.hpp"
#include "core/errors.hpp"
#include "core/text.hpp"
#include "learn/stored_model.hpp"

namespace gramtile {
namespace {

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
