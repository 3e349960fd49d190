#include <cmath>
#include <limits>

#include "commands/steps/settings.hpp"
#include "commands/steps/setup.hpp"
#include "core/errors.hpp"
#include "core/text.hpp"
#include "core/threads.hpp"
#include "data/stored_targets.hpp"
#include "data/targets.hpp"
#include "gram/stream.hpp"

namespace gramtile {
namespace {

/// One side of the matrix.
struct Side {
  const Dataset& data;
  const MappedSamples& mapped;
};

void check_single_precision(Job& job, const Kernel& kernel, const Side& rows, const Side& columns,
                            bool distances) {
  const auto largest_self = [&](const Side& side) {
    const std::vector<double>& diagonal = side.mapped.diagonal;
    return job.comm().max(diagonal.empty() ? 0 : std::ranges::max(diagonal));
  };
  const double row_norm = std::sqrt(largest_self(rows));
  const double column_norm = std::sqrt(largest_self(columns));
  const double bound = distances ? row_norm + column_norm : row_norm * column_norm;
  if (bound > std::numeric_limits<float>::max()) {
    refuse("{} may reach {:g}, which float32 cannot hold; use --dtype float64", kernel.text, bound);
  }
  if (bound > 0x1p24 && !distances) {
    job.warn(
        fmt::format("values may reach {:.3g}, and float32 rounds whole numbers above 2^24; "
                    "--dtype float64 keeps them exact",
                    bound));
  }
}

void write_side(ResultFile& file, const std::string& axis, const Side& side) {
  const std::vector<std::string> ids = all_ids(file.comm(), side.data);
  const Buffer<double> diagonal = file.comm().concatenate(side.mapped.diagonal);
  file.edit([&](Hdf5File& hdf5) {
    hdf5.write("/" + axis + "_ids", {{axis, side.data.size()}}, ids);
    hdf5.write("/" + axis + "_diagonal", {{axis, side.data.size()}}, diagonal);
  });
}

Summary write_gram(Run& run, const GramOptions& options, ResultFile& file, const Targets& targets,
                   const FeatureSpace& space, const Side& rows, const Side& columns) {
  const bool single = options.dtype == Precision::float32;
  if (single) check_single_precision(run.job(), space.kernel(), rows, columns, options.distance);
  const Grid grid = run.grid(std::max(rows.data.size(), columns.data.size()), kStreamingBlock,
                             streaming_shape(run.comm().size(), space.is_costly(),
                                             space.panel_bytes(), run.job().spare_bytes()));
  run.job().require_memory(
      streaming_bytes(grid.shape, columns.data.size(), thread_count(), space.panel_bytes()),
      "comparing with " + counted(columns.data.size(), "sample"),
      "use more nodes, or a larger --memory");
  stream_matrix(run.job(), grid, space,
                options.distance ? distances_of(space.kernel()) : space.kernel(), rows.mapped, file,
                single ? Element::float32 : Element::float64);

  {
    const auto phase = run.job().phase(Phase::write);
    write_side(file, "row", rows);
    write_side(file, "column", columns);
    const std::string column_fingerprint = fingerprint(run.comm(), columns.data.samples);
    file.edit([&](Hdf5File& hdf5) {
      write_targets(hdf5, targets);
      hdf5.set_attribute("/", "values", options.distance ? "distance" : "kernel");
      hdf5.set_attribute("/", "column_fingerprint", column_fingerprint);
    });
  }

  run.summary().set("n", rows.data.size());
  run.summary().set("columns", columns.data.size());
  run.summary().line(
      "result",
      fmt::format("{}: /K is {} x {}, {}", file.path().string(), with_commas(rows.data.size()),
                  with_commas(columns.data.size()), single ? "float32" : "float64"));
  return run.finish(file, options.output, space.kernel().text,
                    fingerprint(run.comm(), rows.data.samples));
}

}  // namespace

Summary gram(const Session& session, const GramOptions& options) {
  return carry_out(session, options.run, [&](Run& run) {
    Inputs inputs(run, options.data, options.against, options.kernel);
    ResultFile file = inputs.output(options.output, "gram", settings_of(options));
    const Inputs::Sides sides = inputs.read();
    const FeatureSpace space = run.feature_space(inputs.kernel(), sides.columns());
    const Side columns{sides.columns(), space.training()};
    if (!sides.against)
      return write_gram(run, options, file, sides.targets, space, columns, columns);

    const MappedSamples rows = run.map(space, sides.rows);
    refuse_unfit(run.comm(), rows, &sides.rows.ids);
    return write_gram(run, options, file, sides.targets, space, {sides.rows, rows}, columns);
  });
}

}  // namespace gramtile
