#include "commands/best_rows.hpp"
#include "commands/predictor.hpp"
#include "commands/settings.hpp"
#include "commands/setup.hpp"
#include "commands/training.hpp"
#include "core/errors.hpp"
#include "core/text.hpp"

namespace gramtile {
namespace {

bool is_table(const Path& path) { return lower_case(path.extension().string()) == ".csv"; }

/// A `prediction` result, or a CSV table if the name ends so. Everything is collective.
class PredictionOutput {
 public:
  PredictionOutput(Run& run, const OutputRequest& request, const Model& model)
      : run_(run), model_(model) {
    if (is_table(request.path)) {
      table_.emplace(run.comm(), request);
    } else {
      result_.emplace(run.comm(), request, "prediction");
    }
  }

  void append(const Predictions& batch) {
    const auto phase = run_.job().phase(Phase::write);
    rows_ += std::ssize(batch.ids);
    if (result_)
      return result_->edit([&](Hdf5File& file) { append_predictions(file, model_, batch); });
    run_.comm().on_root([&] {
      const File file(table_->partial(), File::Mode::write);
      if (bytes_ == 0) file.truncate();  // a job that resumes writes all rows again
      const std::string text = csv_rows(model_, batch, bytes_ == 0);
      file.write(std::exchange(bytes_, bytes_ + std::ssize(text)), text);
    });
  }

  [[nodiscard]] Index rows() const { return rows_; }

  Summary finish(const OutputOptions& options, const Kernel& kernel,
                 const std::string& data_fingerprint) {
    if (result_) return run_.finish(*result_, options, kernel.text, data_fingerprint);
    table_->commit();
    return run_.finish();
  }

 private:
  Run& run_;
  const Model& model_;
  std::optional<ResultFile> result_;
  std::optional<PendingOutput> table_;
  Index rows_ = 0;
  Index bytes_ = 0;
};

/// The targets that DATA has, to score the model by. Those that the user did not ask for never stop
/// a prediction; they only lose their metrics.
class KnownTargets {
 public:
  KnownTargets(const Model& model, bool renamed)
      : model_(model), renamed_(renamed), scorer_(model) {}

  /// Collective.
  void start_batch(Job& job, const Dataset& data) {
    batch_ = {.values = Table(data.size(), 0)};
    try {
      if (scoring_) batch_ = resolve_targets(job.comm(), data, model_.task());
    } catch (const Error& error) {
      if (renamed_) throw;
      job.warn(fmt::format("there are no metrics, because {}", error.what()));
      scoring_ = false;
    }
    if (!renamed_ || model_.target_names.empty()) return;
    if (batch_.names.size() != model_.target_names.size()) {
      refuse("--target names {}, but the model has {}", counted(batch_.count(), "column"),
             counted(std::ssize(model_.target_names), "target"));
    }
    batch_.names = model_.target_names;
  }

  void score(std::span<const Index> rows, const Table& outputs) {
    scorer_.add(batch_.pick_rows(rows), outputs);
  }
  [[nodiscard]] Metrics metrics() const { return scoring_ ? scorer_.metrics() : Metrics(); }

 private:
  const Model& model_;
  bool renamed_;
  bool scoring_ = true;
  Scorer scorer_;
  Targets batch_;
};

Details details_of(const PredictOptions& options, bool denoising) {
  if (options.top && options.bottom) refuse("give --top or --bottom, not both");
  if (options.top.value_or(options.bottom.value_or(1)) < 1)
    refuse("--top and --bottom must be at least 1");
  if (options.neighbours.value_or(1) < 1) refuse("--neighbours must be at least 1");
  if (options.explain && is_table(options.output.path))
    refuse(
        "--explain gives a row for each vertex, which a CSV of samples cannot hold; write to .h5");
  return {options.deviations, options.neighbours.value_or(0), options.explain, denoising};
}

Summary apply_model(Run& run, const PredictOptions& options, bool denoising) {
  Job& job = run.job();
  const Details details = details_of(options, denoising);
  const StoredModel stored = run.read_model(options.model);
  require_details(stored, details);
  DataSource source(job, prediction_request(stored, options));
  std::vector<Path> inputs = source.schema().files;
  inputs.push_back(options.model);
  PredictionOutput output(
      run, run.output(options.output, inputs, settings_of(options) + (denoising ? "denoise" : "")),
      stored.model);

  Predictor predictor(run, stored, details);
  KnownTargets known(stored.model, !options.data.targets.empty());
  std::optional<BestRows> best;
  if (options.top || options.bottom) best.emplace(options.top.value_or(options.bottom.value_or(0)));
  Tally tally;
  Fingerprint data_fingerprint;
  for (auto step = job.step("predicting"); std::optional<Dataset> batch = source.next(job);
       step.reach(source.fraction_read())) {
    known.start_batch(job, *batch);
    std::vector<double> scores;
    predictor.predict(*batch, options.data.skip_invalid, !best,
                      [&](auto rows, const Predictions& piece) {
                        known.score(rows, piece.outputs);
                        if (!best) return output.append(piece);
                        for (Index i = 0; i < piece.outputs.rows(); ++i)
                          scores.push_back(piece.outputs(i, 0) * (options.top ? 1 : -1));
                      });
    tally.add(run.comm(), *batch);
    data_fingerprint.add(run.comm(), batch->samples);
    if (best) best->add(run.comm(), std::move(*batch), scores);
  }
  if (best) {
    predictor.predict(best->samples(), true, true,
                      [&](auto /*rows*/, const Predictions& piece) { output.append(piece); });
  }

  SummaryBuilder& summary = run.summary();
  run.describe("data", options.data.path, tally, source.notes(job));
  predictor.finish();
  summary.set("n", output.rows());
  if (best) summary.set("screened", tally.samples);
  summary.set("kernel", stored.kernel.text);
  if (stored.model.kind != Model::Kind::projection)
    summary.set("task", task_name(stored.model.task()));
  describe_metrics(summary, "metrics", known.metrics());
  summary.line("result",
               fmt::format("{}: {}", options.output.path.string(), counted(output.rows(), "row")));
  return output.finish(options.output, stored.kernel, data_fingerprint.text());
}

}  // namespace

Summary predict(const Session& session, const PredictOptions& options) {
  return carry_out(session, options.run,
                   [&](Run& run) { return apply_model(run, options, false); });
}

Summary denoise(const Session& session, const DenoiseOptions& options) {
  return carry_out(session, options.run, [&](Run& run) {
    return apply_model(run, {options.pca, options.data, options.output, options.run}, true);
  });
}

}  // namespace gramtile
