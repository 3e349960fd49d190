#include "commands/prediction/predictor.hpp"

#include <cmath>

#include "core/errors.hpp"
#include "core/text.hpp"
#include "core/threads.hpp"
#include "data/stored_matrix.hpp"
#include "gram/stream.hpp"
#include "learn/prediction/neighbours.hpp"

namespace gramtile {
namespace {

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

/// Collective.
Grid affordable_grid(Run& run, const FeatureSpace& space) {
  const Index n = space.training().size();
  Grid grid = run.grid(n, kPredictionBlock);
  run.job().require_memory(streaming_bytes(grid.shape, n, thread_count(), space.panel_bytes()),
                           "a model of " + counted(n, "sample"),
                           "use more nodes, or a larger --memory");
  return grid;
}

void blank_invalid(Table& table, const Table& outputs) {
  for (Index i = 0; i < table.rows(); ++i) {
    if (std::isnan(outputs(i, 0))) std::ranges::fill(table.row(i), NAN);
  }
}

}  // namespace

void require_details(const StoredModel& stored, const Details& details) {
  if (details.deviations && stored.model.noise.alphas.empty()) {
    refuse("--std needs a ridge model, and this is {}",
           stored.model.learner.empty() ? "a PCA" : "one of " + stored.model.learner);
  }
  if (details.deviations && uses(stored.kernel, Part::matrix)) {
    refuse(
        "--std needs the training matrix again, and a precomputed model does not have it; fit on "
        "the data itself");
  }
  if (details.neighbours > stored.training.size()) {
    refuse("--neighbours {} is more than the model's {}", details.neighbours,
           counted(stored.training.size(), "training sample"));
  }
  if (details.shares) require_explainable(stored.kernel);
  if (details.denoised) require_preimages(stored.model, stored.kernel);
}

Predictor::Predictor(Run& run, const StoredModel& stored, Details details)
    : run_(run),
      stored_(stored),
      details_(details),
      space_(run.job(), stored.kernel, stored.training, nullptr, stored.fitted),
      grid_(affordable_grid(run, space_)),
      multiplier_(run.job(), grid_, space_, stored.model.coefficients),
      spool_(run.comm(), run.job().checkpoint()),
      least_pace_((space_.is_costly() ? 1 : kPredictionBlock) * grid_.shape.rows),
      pace_(least_pace_),
      known_labels_(distinct_vertex_labels(run.comm(), stored.training)) {
  if (details.deviations) uncertainty_.emplace(run.job(), grid_, space_, stored.model);
  if (details.shares) explainer_.emplace(space_, stored.model.coefficients);
  if (details.denoised)
    preimages_.emplace(run.job(), space_.kernel(), stored.model, stored.training);
}

Index Predictor::number_count(bool in_detail) const {
  const Index outputs = std::ssize(stored_.model.outputs);
  return outputs + (in_detail ? (details_.deviations ? outputs : 0) + 2 * details_.neighbours : 0);
}

// All that needs kernel values, side by side, since that is what a checkpoint keeps.
Table Predictor::compute(const MappedSamples& mapped, std::span<const Index> rows, bool in_detail) {
  Job& job = run_.job();
  std::vector<Table> parts{multiplier_.apply(job, mapped, rows)};
  if (in_detail && uncertainty_) parts.push_back(uncertainty_->deviations(job, mapped, rows));
  if (in_detail && details_.neighbours > 0)
    parts.push_back(
        nearest_neighbours(job, space_, multiplier_.tiles(), mapped, rows, details_.neighbours));
  Table numbers(std::ssize(rows), number_count(in_detail));
  for (Index i = 0; i < numbers.rows(); ++i) {
    auto next = numbers.row(i).begin();
    for (const Table& part : parts) next = std::ranges::copy(part.row(i), next).out;
  }
  return numbers;
}

void Predictor::add_details(const Table& numbers, const Dataset& data, const MappedSamples& mapped,
                            std::span<const Index> rows, Predictions& piece) {
  Index column = piece.outputs.columns();
  const auto next_columns = [&](Index count) {
    Table part = numbers.pick_columns(indices({column, column + count}));
    column += count;
    blank_invalid(part, piece.outputs);
    return part;
  };
  if (uncertainty_) piece.deviations = next_columns(piece.outputs.columns());
  const Table neighbours = next_columns(details_.neighbours);
  for (const double sample : neighbours.values())
    piece.neighbour_ids.push_back(std::isnan(sample) ? ""
                                                     : stored_.ids[static_cast<Index>(sample)]);
  piece.neighbour_distances = next_columns(details_.neighbours);
  if (explainer_) piece.shares = explainer_->explain(run_.job(), data.samples, mapped, rows);
  if (!preimages_) return;
  const auto phase = run_.job().phase(Phase::solve);
  Table scores = piece.outputs;
  std::ranges::replace_if(
      scores.values(), [](double score) { return std::isnan(score); }, 0);
  piece.input = preimages_->vectors_of(data.samples, rows);
  piece.denoised = preimages_->find(piece.input, scores);
  blank_invalid(piece.input, piece.outputs);
  blank_invalid(piece.denoised, piece.outputs);
}

void Predictor::predict(Dataset& data, bool skip_invalid, bool in_detail, const Consumer& consume) {
  const Communicator& comm = run_.comm();
  const auto& matrix = data.samples.contents.matrix;
  if (details_.neighbours > 0 && matrix && !matrix->has_diagonal())
    refuse("--neighbours needs each new sample's own k(x,x), which another program's matrix lacks");
  note_labels(data.samples);
  const MappedSamples mapped = run_.map(space_, data);
  if (!skip_invalid) refuse_unfit(comm, mapped, &data.ids);
  mark_unfit(comm, mapped, data);
  const Buffer<Index> problem_sizes = comm.concatenate(sizes_of(data.problems.offsets));
  Predictions all{.ids = all_ids(comm, data)};
  for (const Column& column : data.columns) {
    all.kept_names.push_back(column.name);
    all.kept.push_back(to_strings(comm.concatenate(column.cells)));
  }

  const Index width = number_count(in_detail) + (preimages_ ? stored_.training.size() : 0);
  const Index most = std::clamp<Index>((Index{1} << 21) / width, 64, batch_size(comm));
  const Index longest = std::min(most, data.size());
  Index first = 0;
  do {
    const Index replayed = std::min(spool_.rows_to_replay(), most);
    const std::vector<Index> rows = indices(
        Range{0, data.size()}.window(first, replayed > 0 ? replayed : std::min(pace_, most)));
    first += std::ssize(rows);
    const Stopwatch watch;
    const Table numbers = replayed > 0 ? spool_.replay(std::ssize(rows), number_count(in_detail))
                                       : compute(mapped, rows, in_detail);
    if (replayed == 0) {
      if (std::ssize(rows) == std::min(pace_, longest))
        pace_ = std::max(least_pace_,
                         run_.job().checkpoint().next_step_size(std::ssize(rows), watch.seconds()));
      spool_.append(numbers);
    }

    Predictions piece{pick(all.ids, rows), numbers.pick_columns(indices({0, number_count(false)})),
                      all.kept_names};
    for (const std::vector<std::string>& column : all.kept)
      piece.kept.push_back(pick(column, rows));
    stored_.model.add_intercept(piece.outputs);
    for (Index i = 0; i < piece.outputs.rows(); ++i) {
      if (problem_sizes[rows[i]] > 0) std::ranges::fill(piece.outputs.row(i), NAN);
    }
    if (in_detail) add_details(numbers, data, mapped, rows, piece);
    consume(rows, piece);
  } while (first < data.size());
}

void Predictor::note_labels(const Samples& samples) {
  if (any_known_label_ || !uses(space_.kernel(), Part::graph)) return;
  for (const Label label : distinct_vertex_labels(run_.comm(), samples)) {
    any_label_ = true;
    any_known_label_ = any_known_label_ || std::ranges::binary_search(known_labels_, label);
  }
}

void Predictor::finish() {
  Job& job = run_.job();
  job.checkpoint().note_resumed(spool_.resumed_fraction());
  if (any_label_ && !any_known_label_) {
    job.warn(
        "the new graphs share no vertex label with the training set; are they labelled in the same "
        "way?");
  }
  if (preimages_ && preimages_->unsettled() > 0) {
    job.warn(fmt::format("{} did not settle on a pre-image; a PCA with a larger sigma would help",
                         counted(preimages_->unsettled(), "sample")));
  }
}

}  // namespace gramtile
