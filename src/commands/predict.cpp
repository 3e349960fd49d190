#include <cmath>

#include "commands/setup.hpp"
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
  PredictionOutput(const Communicator& comm, const OutputRequest& request, const Model& model,
                   std::span<const std::string> kept)
      : comm_(comm), model_(model) {
    if (lower_case(request.path.extension().string()) == ".csv") {
      table_.emplace(comm, request);
      append_text([&] { return csv_header(model, kept); });
    } else {
      result_.emplace(comm, request, "prediction");
      result_->edit([&](Hdf5File& file) { start_predictions(file, model, kept); });
    }
  }

  void append(const Predictions& batch) {
    if (table_) return append_text([&] { return csv_rows(model_, batch); });
    result_->edit([&](Hdf5File& file) { append_predictions(file, model_, batch); });
  }

  Summary finish(Run& run, const OutputOptions& options, const Kernel& kernel,
                 const std::string& data_fingerprint) {
    if (result_) return run.finish(*result_, options, kernel.text, data_fingerprint);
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
ReadRequest request_for(const StoredModel& stored, const PredictOptions& options) {
  ReadRequest request =
      comparable_request(options.data, stored.kernel, stored.training.contents, stored.reader);
  request.kept = options.keep_columns;
  request.usual_targets = false;
  if (request.options.targets.empty()) {
    request.options.targets = stored.model.target_names;
    request.may_lack.insert(stored.model.target_names.begin(), stored.model.target_names.end());
  }
  for (const std::string& name : request.kept) request.may_lack.erase(name);
  return request;
}

std::vector<std::string> kept_names(const Schema& schema, std::span<const std::string> asked) {
  std::vector<std::string> names;
  for (const std::string& name : asked) {
    for (const Index position : schema.find(name, "--keep-columns"))
      names.push_back(schema.columns[position].name);
  }
  return names;
}

/// Collective.
void mark_unfit(const Communicator& comm, const MappedSamples& mapped, Dataset& data) {
  if (!comm.any(!mapped.unfit.empty())) return;
  std::vector<std::string> problems = to_strings(data.problems);
  for (const auto& [i, cause] : mapped.unfit) {
    if (problems[i].empty())
      problems[i] = fmt::format("sample {}: {}", quote(text_at(data.ids, i)), cause.what());
  }
  data.problems = to_texts(problems);
  data.skipped = {};
  find_invalid(comm, data, data.skipped);
}

/// Applies a model to batch after batch, and keeps what is said of them all at the end. Collective.
class Predictor {
 public:
  Predictor(Run& run, const StoredModel& stored, bool targets_renamed)
      : run_(run),
        model_(stored.model),
        targets_renamed_(targets_renamed),
        space_(run.job(), stored.kernel, stored.training, nullptr, stored.fitted),
        multiplier_(run.job(), run.grid(stored.training.size(), kPredictionBlock), space_,
                    model_.coefficients),
        scorer_(model_),
        known_labels_(distinct_vertex_labels(run.comm(), stored.training)) {}

  /// Adds the samples for which the kernel has no value to the invalid ones of `data`.
  void predict(Dataset& data, bool skip_invalid, PredictionOutput& output) {
    const Communicator& comm = run_.comm();
    note_labels(data.samples);
    const Targets targets = known_targets(data);
    const MappedSamples mapped = run_.map(space_, data);
    if (!skip_invalid) refuse_unfit(comm, mapped, &data.ids);
    mark_unfit(comm, mapped, data);
    const Buffer<Index> problem_sizes = comm.concatenate(sizes_of(data.problems.offsets));
    Predictions all{.ids = all_ids(comm, data)};
    for (const Column& column : data.columns)
      all.kept.push_back(to_strings(comm.concatenate(column.cells)));

    // A format that is read whole, or a model with many outputs, still goes a piece at a time.
    const Index most =
        std::clamp<Index>((Index{1} << 22) / std::ssize(model_.outputs), 64, batch_size(comm));
    for (Index first = 0; first < data.size(); first += most) {
      const std::vector<Index> rows = indices(Range{0, data.size()}.window(first, most));
      Predictions piece{pick(all.ids, rows), multiplier_.apply(run_.job(), mapped, rows)};
      for (const std::vector<std::string>& column : all.kept)
        piece.kept.push_back(pick(column, rows));
      for (Index i = 0; i < piece.outputs.rows(); ++i) {
        combine(Kernel::Combination::sum, piece.outputs.row(i), model_.intercept);
        if (problem_sizes[rows[i]] > 0) std::ranges::fill(piece.outputs.row(i), NAN);
      }
      scorer_.add({targets.task, targets.names, targets.classes, targets.values.pick_rows(rows)},
                  piece.outputs);
      const auto phase = run_.job().phase(Phase::write);
      output.append(piece);
    }
  }

  [[nodiscard]] Metrics metrics() const { return scoring_ ? scorer_.metrics() : Metrics(); }
  [[nodiscard]] bool labels_are_foreign() const { return any_label_ && !any_known_label_; }

 private:
  void note_labels(const Samples& samples) {
    if (any_known_label_ || !uses(space_.kernel(), Part::graph)) return;
    for (const Label label : distinct_vertex_labels(run_.comm(), samples)) {
      any_label_ = true;
      any_known_label_ = any_known_label_ || std::ranges::binary_search(known_labels_, label);
    }
  }

  /// Targets that the user did not ask for never stop a prediction; they only lose their metrics.
  Targets known_targets(const Dataset& data) {
    Targets targets{.values = Table(data.size(), 0)};
    try {
      if (scoring_) targets = resolve_targets(run_.comm(), data, model_.task());
    } catch (const Error& error) {
      if (targets_renamed_) throw;
      run_.job().warn(fmt::format("there are no metrics, because {}", error.what()));
      scoring_ = false;
    }
    if (!targets_renamed_) return targets;
    if (targets.names.size() != model_.target_names.size()) {
      refuse("--target names {}, but the model has {}", counted(targets.count(), "column"),
             counted(std::ssize(model_.target_names), "target"));
    }
    targets.names = model_.target_names;
    return targets;
  }

  Run& run_;
  const Model& model_;
  bool targets_renamed_;
  FeatureSpace space_;
  Multiplier multiplier_;
  Scorer scorer_;
  std::vector<Label> known_labels_;
  bool scoring_ = true;
  bool any_label_ = false;
  bool any_known_label_ = false;
};

void describe_metrics(SummaryBuilder& summary, const Metrics& metrics) {
  std::vector<std::string> parts;
  for (const auto& [name, value] : metrics) {
    summary.set("metrics/" + name, value);
    parts.push_back(fmt::format("{} {:.4g}", name, value));
  }
  if (!parts.empty()) summary.line("metrics", join(parts));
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
  DataSource source(job, request_for(stored, options));
  std::vector<Path> inputs = source.schema().files;
  inputs.push_back(options.model);
  PredictionOutput output(run.comm(), {options.output.path, options.output.force, inputs}, model,
                          kept_names(source.schema(), options.keep_columns));

  run.summary().line(
      "model", fmt::format("{}: {}, trained on {}", options.model.string(), stored.kernel.text,
                           counted(stored.training.size(), "sample")));
  Predictor predictor(run, stored, !options.data.targets.empty());
  Tally tally;
  Fingerprint data_fingerprint;
  {
    auto step = job.step("predicting");
    while (std::optional<Dataset> batch = source.next(job)) {
      predictor.predict(*batch, options.data.skip_invalid, output);
      tally.add(run.comm(), *batch);
      data_fingerprint.add(run.comm(), batch->samples);
      step.reach(source.fraction_read());
    }
  }
  run.describe("data", options.data.path, tally, source.notes(job));
  if (predictor.labels_are_foreign()) {
    job.warn(
        "the new graphs share no vertex label with the training set; are they labelled in the same "
        "way?");
  }
  run.summary().set("n", tally.samples);
  run.summary().set("kernel", stored.kernel.text);
  if (model.kind != Model::Kind::projection) run.summary().set("task", task_name(model.task()));
  describe_metrics(run.summary(), predictor.metrics());
  run.summary().line("result", options.output.path.string());
  return output.finish(run, options.output, stored.kernel, data_fingerprint.text());
}

}  // namespace gramtile
