#include "commands/prediction/best_rows.hpp"
#include "commands/prediction/known_targets.hpp"
#include "commands/prediction/output.hpp"
#include "commands/prediction/predictor.hpp"
#include "commands/steps/settings.hpp"
#include "commands/steps/setup.hpp"
#include "commands/steps/training.hpp"
#include "core/errors.hpp"
#include "core/text.hpp"

namespace gramtile {
namespace {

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
