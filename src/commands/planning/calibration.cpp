#include "commands/planning/calibration.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include "core/machine.hpp"
#include "core/threads.hpp"
#include "gram/feature_matrix.hpp"
#include "gram/multiply.hpp"

namespace gramtile {
namespace {

/// Takes more rows until they take long enough to time.
double seconds_for_entry(Job& job, const FeatureSpace& space, const TrainingTiles& tiles,
                         Index first_rows) {
  const Index n = space.training().size();
  for (Index rows = std::min(first_rows, n);; rows = std::min(4 * rows, n)) {
    const Stopwatch watch;
    tiles.for_each(job, space.training(), evenly_spaced(rows, n), [](auto&&... /*tile*/) {});
    const double seconds = job.comm().max(watch.seconds());
    if (seconds > 0.15 || rows == n)
      return seconds / static_cast<double>(rows) / static_cast<double>(n);
  }
}

}  // namespace

Calibration Calibration::scaled_to(Index count) const {
  Calibration other = *this;
  const double scale = static_cast<double>(count) / static_cast<double>(samples);
  for (double* value : {&other.held_bytes, &other.peak_bytes, &other.setup_seconds,
                        &other.sparse_seconds, &other.footprint.panel_bytes,
                        &other.footprint.sparse_bytes, &other.footprint.sparse_vector_bytes})
    *value *= scale;
  other.file_bytes = static_cast<Index>(scale * static_cast<double>(file_bytes));
  other.footprint.n = other.samples = count;
  return other;
}

Calibration calibrate(Run& run, const FeatureSpace& space, const Dataset& data, double idle_bytes) {
  Job& job = run.job();
  const Communicator& comm = job.comm();
  const auto cores = static_cast<double>(comm.sum<Index>(thread_count()));
  const Grid grid{comm, GridShape::squarest(comm.size()), TileSource::kTileRows};
  Calibration found{.samples = data.size(),
                    .file_bytes = model_bytes(comm, data, 1),
                    .idle_bytes = comm.max(idle_bytes),
                    .held_bytes = comm.sum(static_cast<double>(resident_bytes()) - idle_bytes),
                    .peak_bytes = comm.sum(static_cast<double>(peak_resident_bytes()) - idle_bytes),
                    .costly = space.is_costly(),
                    .footprint = footprint_of(job, grid, space, data.size(), 1)};
  found.footprint.sparse_bytes *= comm.size();
  const TrainingTiles tiles(job, grid, space);
  // Most of reading and indexing is one thread's work.
  found.setup_seconds = comm.max(job.timer().total_seconds()) * comm.size();
  found.entry_seconds = cores * seconds_for_entry(job, space, tiles,
                                                  static_cast<Index>(cores) *
                                                      (found.costly ? 2 : TileSource::kTileRows));
  constexpr double kManyFlops = 1e12;
  found.flop_seconds = comm.max(seconds_for_flops(kManyFlops) * thread_count()) / kManyFlops;
  if (found.footprint.has_sparse_form) {
    FeatureMatrix features = feature_matrix(job, space, indices({0, data.size()}));
    found.footprint.sparse_vector_bytes =
        2 * sizeof(double) * static_cast<double>(features.shared.width);
    const Operator product = feature_operator(comm, std::move(features));
    const Stopwatch watch;
    product(Table(data.samples.local_size(), 1, 1));
    found.sparse_seconds = comm.max(watch.seconds()) * comm.size();
  }
  return found;
}

double disk_rate(Run& run, const Path& output, double bytes) {
  constexpr double kUsualRate = 500e6;
  constexpr Index kPiece = Index{4} << 20;
  const auto pieces = static_cast<Index>(std::min(bytes / kPiece, 64.0));
  if (pieces < 4) return kUsualRate;
  double rate = 0;
  run.comm().on_root([&] {
    const Path path = output.parent_path() / fmt::format(".gramtile-plan-{}", getpid());
    try {
      const File file(path, File::Mode::create);
      std::filesystem::remove(path);  // now, so that no end of this job can leave it behind
      const std::string piece(kPiece, 'x');
      const Stopwatch watch;
      for (Index k = 0; k < pieces; ++k) {
        file.write(k * kPiece, piece);
        file.start_flush({k * kPiece, (k + 1) * kPiece});
      }
      file.sync();
      rate = static_cast<double>(pieces * kPiece) / watch.seconds();
    } catch (const Error& error) {
      run.job().warn(fmt::format("the disk's speed is a guess: {}", error.what()));
      rate = kUsualRate;
    }
  });
  return run.comm().max(rate);
}

}  // namespace gramtile
