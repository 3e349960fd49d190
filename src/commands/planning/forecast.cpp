#include "commands/planning/forecast.hpp"

#include <cmath>

#include "commands/validation/options.hpp"
#include "gram/preconditioners.hpp"
#include "gram/stream.hpp"
#include "learn/learners.hpp"
#include "learn/pca.hpp"
#include "linalg/block_krylov.hpp"
#include "linalg/cholesky.hpp"

namespace gramtile {
namespace {

/// What MPI's buffers, BLAS, HDF5 and the allocator add to a rank that has begun to work.
constexpr double kWorkingBytes = 8 << 20;
constexpr double kMargin = 1.05;
constexpr double kLaunchSeconds = 0.4;
/// Seconds of one core to touch a byte of new memory, or to stream one.
constexpr double kByteSeconds = 3e-10;

/// A job on some ranks, and the times of the pieces that jobs are made of.
class Sketch {
 public:
  Sketch(const Workload& work, const Resources& resources, const RunOptions& run,
         Index largest_block)
      : data(work.training),
        footprint(data.footprint),
        n(static_cast<double>(data.samples)),
        resources_(resources),
        held_(data.idle_bytes + kWorkingBytes + data.held_bytes / resources.ranks) {
    footprint.shape =
        run.grid ? parse_shape(*run.grid, resources.ranks) : GridShape::squarest(resources.ranks);
    footprint.block = block_size(footprint.shape, data.samples, largest_block, run.block_size);
    footprint.threads = resources.threads;
    footprint.outputs = data.outputs;
    footprint.sparse_bytes /= resources.ranks;
  }

  [[nodiscard]] double spare() const { return resources_.budget - held_; }
  [[nodiscard]] double shared(double core_seconds) const {
    return core_seconds / resources_.ranks / resources_.threads;
  }
  [[nodiscard]] double entries(double count) const { return shared(count * data.entry_seconds); }
  [[nodiscard]] double flops(double count) const { return shared(count * data.flop_seconds); }
  [[nodiscard]] double assembly() const {
    return entries(n * n / 2) + shared(8 * n * n * kByteSeconds);
  }
  [[nodiscard]] double cholesky() const { return flops(cholesky_flops(data.samples)); }
  [[nodiscard]] double pass(bool sparse, double vectors) const {
    if (sparse) return data.sparse_seconds * (1 + vectors / 3) / resources_.ranks;
    return (data.costly ? shared(4 * n * n * kByteSeconds) : entries(n * n / 2)) +
           flops(n * n * (8 + 2 * vectors));
  }
  [[nodiscard]] double margin_fit(const LearnerOptions& options) const {
    if (is_ridge(options)) return 0;
    return shared(8 * n * n * kByteSeconds / 3 * margin_learner(options.name)->usual_passes);
  }

  [[nodiscard]] Forecast result(const SolverChoice& solver, double seconds,
                                double output_bytes) const {
    const double reading = data.idle_bytes + data.peak_bytes / resources_.ranks;
    const double bytes = std::max(reading, held_ + solver.bytes);
    return {.shape = footprint.shape,
            .block = footprint.block,
            .solver = solver.name,
            .indexable = solver.indexable,
            .bytes_per_rank = std::max(bytes, std::min(kMargin * bytes, resources_.budget)),
            .output_bytes = output_bytes,
            .seconds = kLaunchSeconds + data.setup_seconds / resources_.ranks + seconds};
  }

  const Calibration& data;
  Footprint footprint;
  double n;

 private:
  Resources resources_;
  double held_;
};

}  // namespace

Forecast forecast(const GramOptions& options, const Workload& work, const Resources& resources) {
  Sketch job(work, resources, options.run, kStreamingBlock);
  Footprint& footprint = job.footprint;
  if (!options.run.grid)
    footprint.shape =
        streaming_shape(resources.ranks, job.data.costly, footprint.panel_bytes, job.spare());
  const double entries = static_cast<double>(work.rows) * job.n;
  return job.result({.bytes = streaming_bytes(footprint.shape, footprint.n, resources.threads,
                                              footprint.panel_bytes)},
                    job.entries(job.data.costly && !options.against ? entries / 2 : entries),
                    entries * (options.dtype == Precision::float32 ? 4 : 8));
}

Forecast forecast(const FitOptions& options, const Workload& work, const Resources& resources) {
  const Sketch job(work, resources, options.run, kCholeskyBlock);
  SolverChoice solver = choose_learner_solver(job.footprint, options.learner, job.spare());
  const bool sparse = job.footprint.prefers_features(job.footprint.outputs, job.spare());
  const double pass = job.pass(sparse, static_cast<double>(job.footprint.outputs));
  double seconds = job.assembly() + job.margin_fit(options.learner);
  if (solver.name == "cholesky") seconds = job.assembly() + job.cholesky();
  if (solver.name == "eigen") seconds = job.assembly() + 20 * job.cholesky();
  if (solver.name == "mixed") seconds = job.assembly() + job.cholesky() / 2 + 5 * pass;
  if (solver.name == "iterative") {
    const double room = std::max(kUsableShare * (job.spare() - solver.bytes), 0.0);
    const Index share = ceil_div(job.footprint.n, resources.ranks);
    const Index pivots = pivot_count(job.footprint.n, share, room);
    seconds = sparse ? 300 * pass
                     : job.entries(job.n * job.n / 2) + 40 * pass +
                           job.flops(2 * job.n * std::pow(pivots, 2));
    const double kept = job.data.costly ? 4 * job.n * job.n / resources.ranks : 0;
    solver.bytes +=
        std::min(room, sparse ? job.footprint.sparse_bytes : pivoted_bytes(share, pivots) + kept);
  }
  Forecast result = job.result(solver, seconds, static_cast<double>(job.data.file_bytes));
  result.is_rough = solver.name == "iterative" || !is_ridge(options.learner);
  return result;
}

Forecast forecast(const PredictOptions& options, const Workload& work, const Resources& resources) {
  const Sketch job(work, resources, options.run, kPredictionBlock);
  const auto rows = static_cast<double>(work.rows);
  const auto detailed = static_cast<double>(
      std::min(options.top.value_or(options.bottom.value_or(work.rows)), work.rows));
  constexpr double kBatchBytes = 32 << 20;
  SolverChoice solver{.bytes = kBatchBytes + streaming_bytes(job.footprint.shape, job.footprint.n,
                                                             resources.threads,
                                                             job.footprint.panel_bytes)};
  double seconds = rows * work.row_seconds / resources.ranks +
                   job.entries(job.n * (rows + (options.neighbours ? 2 * detailed : 0)));
  if (options.deviations) {
    const SolverChoice factor = choose_learner_solver(job.footprint, {.solver = "cholesky"}, 0);
    solver = {factor.name, solver.bytes + factor.bytes, factor.indexable};
    seconds += job.assembly() + job.cholesky() + job.flops(detailed * job.n * job.n);
  }
  const Index numbers =
      job.data.outputs * (options.deviations ? 2 : 1) + 4 * options.neighbours.value_or(0);
  return job.result(solver, seconds, detailed * static_cast<double>(40 + 20 * numbers));
}

Forecast forecast(const PcaOptions& options, const Workload& work, const Resources& resources) {
  const Sketch job(work, resources, options.run, kEigensolverBlock);
  const Index count = component_count(options.components, job.footprint.n);
  SolverChoice solver =
      choose_pca_solver(job.footprint, options.components.solver, count, job.spare());
  const Index width = BlockKrylov::block_width(count);
  const auto vectors = static_cast<double>(width);
  const bool sparse = job.footprint.prefers_features(width, job.spare());
  const double seconds =
      solver.name == "direct"
          ? job.assembly() + (count <= job.footprint.n / 10 ? 9 : 18) * job.cholesky()
          : (sparse ? 0 : job.entries(job.n * job.n / 2)) +
                12 * (job.pass(sparse, vectors) + job.flops(120 * job.n * vectors * vectors));
  // A job this short saves no checkpoint.
  if (solver.name == "iterative" && 10 * seconds < options.run.checkpoint_seconds &&
      solver.bytes <= job.spare())
    solver.bytes -= BlockKrylov::state_bytes(job.footprint.n, count);
  Forecast result = job.result(
      solver, seconds,
      static_cast<double>(job.data.file_bytes) + 16 * job.n * static_cast<double>(count));
  result.is_rough = solver.name == "iterative";
  return result;
}

Forecast forecast(const CvOptions& options, const Workload& work, const Resources& resources) {
  Sketch job(work, resources, options.run, kCholeskyBlock);
  const ValidationOptions& how = options.validation;
  const std::vector<LearnerOptions> regularisers = regularisers_of(options);
  const bool ridge = is_ridge(options.learner);
  const Index folds = how.leave_one_out ? job.footprint.n : how.split ? 1 : how.folds.value_or(10);
  const Index splits = how.repeats * folds * (1 + how.nested.value_or(0));
  const int team = choose_team_size(job.footprint, regularisers,
                                    ridge ? std::ssize(regularisers) : splits, job.spare());
  if (team < resources.ranks) job.footprint.shape = GridShape::squarest(team);
  const auto fits = static_cast<double>(splits);
  const double each =
      ridge ? job.cholesky() *
                  std::min(fits, 3.5 + 0.02 * static_cast<double>(how.nested ? splits : 0))
            : fits * job.margin_fit(options.learner) / 2;
  const double for_kernel = job.assembly() * resources.ranks / team +
                            each * static_cast<double>(regularisers.size()) +
                            (ridge ? job.cholesky() : 0);
  Forecast result = job.result(
      {ridge ? "cholesky" : choose_learner_solver(job.footprint, options.learner, 0).name,
       validation_bytes(job.footprint, regularisers),
       !ridge || is_indexable(job.footprint.shape, job.footprint.block, job.footprint.n)},
      for_kernel * static_cast<double>(work.kernels),
      1.2 * static_cast<double>(job.data.file_bytes));
  result.is_rough = !ridge;
  return result;
}

}  // namespace gramtile
