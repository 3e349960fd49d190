#include "commands/steps/training.hpp"

#include <cmath>

#include "core/errors.hpp"
#include "core/text.hpp"
#include "learn/learners.hpp"

namespace gramtile {
namespace {

void require_targets(const DataSource& source) {
  const Schema& schema = source.schema();
  if (!source.request().options.targets.empty() || !schema.usual_targets.empty()) return;
  if (!schema.columns.empty()) {
    refuse("say which column of {} to learn, with --target; it has {}", schema.name,
           schema.column_list());
  }
  refuse("{} has no targets to learn{}", schema.name,
         source.format() == "tu"
             ? "; a TUDataset needs NAME_graph_labels.txt or NAME_graph_attributes.txt"
             : "");
}

void warn_of_repeated_ids(Job& job, const Dataset& data) {
  std::vector<std::string> ids = all_ids(job.comm(), data);
  std::ranges::sort(ids);
  const auto repeated = std::ranges::adjacent_find(ids);
  if (repeated == ids.end()) return;
  const std::string example = *repeated;
  job.warn(fmt::format("ids are repeated, such as {}: {} have only {} among them", quote(example),
                       counted(data.size(), "sample"),
                       with_commas(std::unique(ids.begin(), ids.end()) - ids.begin())));
}

void warn_of_constant_targets(Job& job, const Targets& targets) {
  for (Index j = 0; j < targets.count(); ++j) {
    double least = NAN;
    double greatest = NAN;
    for (Index i = 0; i < targets.values.rows(); ++i) {
      least = std::fmin(least, targets.values(i, j));
      greatest = std::fmax(greatest, targets.values(i, j));
    }
    if (least < greatest) continue;
    job.warn(fmt::format(
        "the target {} is constant: it is {:g} for every sample, so there is nothing to learn",
        quote(targets.names[j]), least));
  }
}

}  // namespace

std::pair<Dataset, Targets> read_labelled(Run& run, DataSource& source) {
  require_targets(source);
  const DataOptions& options = source.request().options;
  Dataset data = run.read(source);
  warn_of_repeated_ids(run.job(), data);
  Targets targets = resolve_targets(run.comm(), data, options.task);
  std::vector<Index> labelled = indices({0, data.size()});
  std::erase_if(labelled, [&](Index i) {
    return std::ranges::all_of(targets.values.row(i), [](double v) { return std::isnan(v); });
  });
  if (labelled.empty())
    refuse("no sample of {} has a value for {}", options.path.string(), join(targets.names));
  if (const Index left_out = data.size() - std::ssize(labelled); left_out > 0) {
    data = select(run.comm(), std::move(data), labelled);
    run.summary().line("", fmt::format("left out {} with no target, which leaves {}",
                                       counted(left_out, "sample"), with_commas(data.size())));
    targets = targets.pick_rows(labelled);
  }
  return {std::move(data), std::move(targets)};
}

Problem describe_problem(Run& run, const Targets& targets, const LearnerOptions& options) {
  Problem problem = pose_problem(targets, options);
  warn_of_constant_targets(run.job(), targets);
  const Model& model = problem.model;
  SummaryBuilder& summary = run.summary();
  std::string text = fmt::format("{} of {}", task_name(model.task()), join(model.target_names));
  if (model.kind == Model::Kind::classification) {
    text += "; " + counted(std::ssize(model.classes), "class", "classes");
    summary.set("classes", model.classes);
  }
  if (model.classes.size() == 2) {
    text += ", positive for " + model.classes[model.outputs[0].positive];
    summary.set("positive_class", model.classes[model.outputs[0].positive]);
  }
  summary.line("task", text);
  summary.set("task", task_name(model.task()));
  summary.set("targets", model.target_names);
  return problem;
}

std::pair<std::string, double> named_regulariser(const LearnerOptions& options) {
  if (options.lambda) return {"lambda", *options.lambda};
  return {is_ridge(options) ? "alpha" : "C", regulariser(options, 0)};
}

void describe_fit(SummaryBuilder& summary, const Problem& problem, std::span<const Index> rows,
                  const LearnerOptions& options, const Fit& fit) {
  const std::vector<Index> counts = stratum_counts(problem, 0, rows);
  const double strength = regulariser(options, std::reduce(counts.begin(), counts.end()));
  const std::string name = is_ridge(options) ? "alpha" : "C";
  const auto passes = static_cast<Index>(std::ceil(fit.passes));
  summary.line("learner", fmt::format("{}, {} {:g}, solved by {}{} to a residual of {:.1g}",
                                      options.name, name, strength, fit.solver,
                                      passes > 0 ? " in " + counted(passes, "pass", "passes") : "",
                                      fit.residual));
  if (!fit.reason.empty()) {
    summary.line("", fmt::format("{} was chosen because {}", fit.solver, fit.reason));
    summary.set("solver_reason", fit.reason);
  }
  summary.set("learner", options.name);
  summary.set(name, strength);
  summary.set("solver", fit.solver);
  if (passes > 0) summary.set("iterations", passes);
  summary.set("residual", fit.residual);
}

void describe_metrics(SummaryBuilder& summary, const std::string& label, const Metrics& metrics) {
  std::vector<std::string> parts;
  for (const auto& [name, value] : metrics) {
    summary.set("metrics/" + name, value);
    parts.push_back(fmt::format("{} {:.4g}", name, value));
  }
  if (!parts.empty()) summary.line(label, join(parts));
}

}  // namespace gramtile
