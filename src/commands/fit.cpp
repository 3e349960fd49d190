#include <cmath>

#include "commands/setup.hpp"
#include "core/errors.hpp"
#include "core/text.hpp"
#include "learn/ridge.hpp"
#include "learn/stored_model.hpp"

namespace gramtile {
namespace {

constexpr Index kCholeskyBlock = 256;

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

/// Leaves out the samples that have no target at all, and returns the targets of the others.
Targets keep_labelled(Run& run, Dataset& data, const DataOptions& options) {
  const Communicator& comm = run.comm();
  Targets targets = resolve_targets(comm, data, options.task);
  std::vector<Index> labelled = indices({0, data.size()});
  std::erase_if(labelled, [&](Index i) {
    return std::ranges::all_of(targets.values.row(i), [](double v) { return std::isnan(v); });
  });
  if (labelled.empty())
    refuse("no sample of {} has a value for {}", options.path.string(), join(targets.names));
  if (const Index left_out = data.size() - std::ssize(labelled); left_out > 0) {
    data = select(comm, std::move(data), labelled);
    run.summary().line("", fmt::format("left out {} with no target, which leaves {}",
                                       counted(left_out, "sample"), with_commas(data.size())));
    targets.values = targets.values.pick_rows(labelled);
  }
  return targets;
}

void describe_task(SummaryBuilder& summary, const Model& model) {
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
}

void describe_fit(SummaryBuilder& summary, const RidgeFit& fit) {
  summary.line("learner",
               fmt::format("ridge, alpha {:g}, solved by cholesky to a residual of {:.1g}",
                           fit.alpha, fit.residual));
  summary.set<std::string>("learner", "ridge");
  summary.set("alpha", fit.alpha);
  summary.set<std::string>("solver", "cholesky");
  summary.set("residual", fit.residual);
}

}  // namespace

Summary fit(const Session& session, const FitOptions& options) {
  Run run(session, options.run);
  check_ridge_options(options.learner);
  Setup setup(run, options.data, options.kernel, options.output, "model");
  auto& [source, kernel, file] = setup;
  require_targets(source);

  Dataset data = run.read(source);
  warn_of_repeated_ids(run.job(), data);
  const Problem problem = pose_problem(keep_labelled(run, data, options.data), options.learner);
  describe_task(run.summary(), problem.model);
  const FeatureSpace space = run.feature_space(kernel, data);
  const RidgeFit ridge =
      fit_ridge(run.job(), run.grid(data.size(), kCholeskyBlock), space, problem, options.learner);
  describe_fit(run.summary(), ridge);
  {
    const auto phase = run.job().phase(Phase::write);
    write_model(file, ridge.model, space, data, source.schema().settings);
    file.edit([](Hdf5File& hdf5) { hdf5.set_attribute("/", "learner", "ridge"); });
  }
  run.summary().set("n", data.size());
  run.summary().line("result", file.path().string());
  return run.finish(file, options.output, space.kernel().text,
                    fingerprint(run.comm(), data.samples));
}

}  // namespace gramtile
