#include "commands/run.hpp"
#include "core/errors.hpp"
#include "core/text.hpp"
#include "gram/multiply.hpp"
#include "learn/metrics.hpp"
#include "learn/prediction_file.hpp"
#include "learn/stored_model.hpp"

namespace gramtile {
namespace {

constexpr Index kPredictionBlock = 128;

/// A `prediction` result, or a CSV table if the name ends so. Everything is collective.
class PredictionOutput {
 public:
  PredictionOutput(const Communicator& comm, const OutputRequest& request, const Model& model)
      : comm_(comm), model_(model) {
    if (lower_case(request.path.extension().string()) == ".csv") {
      table_.emplace(comm, request);
      append_text([&] { return csv_header(model); });
    } else {
      result_.emplace(comm, request, "prediction");
      result_->edit([&](Hdf5File& file) { start_predictions(file, model); });
    }
  }

  void append(const Predictions& batch) {
    if (table_) return append_text([&] { return csv_rows(model_, batch); });
    result_->edit([&](Hdf5File& file) { append_predictions(file, model_, batch); });
  }

  Summary finish(Run& run, const OutputOptions& options, const Kernel& kernel,
                 const std::string& data_fingerprint) {
    if (result_) return run.finish(*result_, options, kernel, data_fingerprint);
    table_->commit();
    return run.finish();
  }

 private:
  void append_text(const std::function<std::string()>& text) {
    comm_.on_root([&] {
      const File file(table_->partial(), File::Mode::write);
      file.write(file.size(), text());
    });
  }

  const Communicator& comm_;
  const Model& model_;
  std::optional<ResultFile> result_;
  std::optional<PendingOutput> table_;
};

/// The user's options, with what the model fixes.
DataOptions options_for(const StoredModel& stored, DataOptions options) {
  const std::vector<std::string>& names = stored.model.target_names;
  if (!options.targets.empty() && options.targets.size() != names.size()) {
    refuse("--target names {}, but the model has {}",
           counted(std::ssize(options.targets), "column"), counted(std::ssize(names), "target"));
  }
  if (options.targets.empty()) options.targets = names;
  options.reader = stored.reader;
  return options;
}

void warn_of_foreign_labels(Job& job, const Samples& training, const Samples& samples) {
  const std::vector<Label> known = distinct_vertex_labels(job.comm(), training);
  const std::vector<Label> seen = distinct_vertex_labels(job.comm(), samples);
  const auto is_known = [&](Label label) { return std::ranges::binary_search(known, label); };
  if (seen.empty() || std::ranges::any_of(seen, is_known)) return;
  job.warn(
      "the new graphs share no vertex label with the training set; are they labelled in the "
      "same way?");
}

void describe_metrics(SummaryBuilder& summary, const Metrics& metrics) {
  std::vector<std::string> parts;
  for (const auto& [name, value] : metrics) {
    summary.set("metrics/" + name, value);
    parts.push_back(fmt::format("{} {:.4g}", name, value));
  }
  if (!parts.empty()) summary.line("metrics", join(parts));
}

/// The model's outputs for these rows. Collective.
Table model_outputs(Job& job, const Model& model, const Multiplier& multiplier,
                    const MappedSamples& mapped, Range rows) {
  Table outputs = multiplier.apply(job, mapped, indices(rows));
  for (Index i = 0; i < outputs.rows(); ++i) {
    combine(Kernel::Combination::sum, outputs.row(i), model.intercept);
  }
  return outputs;
}

}  // namespace

Summary predict(const Session& session, const PredictOptions& options) {
  Run run(session, options.run);
  Job& job = run.job();
  const StoredModel stored = [&] {
    const auto phase = job.phase(Phase::read);
    return read_model(run.comm(), options.model);
  }();
  const Model& model = stored.model;
  const DataSource source(run.comm(), options_for(stored, options.data));
  std::vector<Path> inputs = source.files();
  inputs.push_back(options.model);
  PredictionOutput output(run.comm(), {options.output.path, options.output.force, inputs}, model);

  Dataset data = source.read(job, !options.data.targets.empty());
  if (model.kind == Model::Kind::projection) data.targets.clear();
  Targets targets = resolve_targets(run.comm(), data, model.task());
  if (!options.data.targets.empty()) targets.names = model.target_names;
  run.summary().line(
      "model", fmt::format("{}: {}, trained on {}", options.model.string(), stored.kernel.text,
                           counted(stored.training.size(), "sample")));
  run.describe("data", options.data.path, data);
  warn_of_foreign_labels(job, stored.training, data.samples);

  const FeatureSpace space(job, stored.kernel, stored.training);
  const MappedSamples mapped = run.map(space, data);
  const Multiplier multiplier(job, run.grid(stored.training.size(), kPredictionBlock), space,
                              model.coefficients);
  const std::vector<std::string> ids = all_ids(run.comm(), data);
  const Index batch_size =
      std::clamp<Index>((Index{1} << 22) / std::ssize(model.outputs), 64, 16384);
  Scorer scorer(model);
  {
    auto step = job.step("predicting");
    for (Index first = 0; first < data.size(); first += batch_size) {
      const Range rows = Range{0, data.size()}.window(first, batch_size);
      const Predictions batch{pick(ids, indices(rows)),
                              model_outputs(job, model, multiplier, mapped, rows)};
      scorer.add(
          {targets.task, targets.names, targets.classes, targets.values.pick_rows(indices(rows))},
          batch.outputs);
      const auto phase = job.phase(Phase::write);
      output.append(batch);
      step.advance(static_cast<double>(rows.size()) / static_cast<double>(data.size()));
    }
  }
  run.summary().set("n", data.size());
  run.summary().set("kernel", stored.kernel.text);
  if (model.kind != Model::Kind::projection) run.summary().set("task", task_name(model.task()));
  describe_metrics(run.summary(), scorer.metrics());
  run.summary().line("result", options.output.path.string());
  return output.finish(run, options.output, stored.kernel, fingerprint(run.comm(), data.samples));
}

}  // namespace gramtile
