#include <cmath>
#include <limits>

#include "commands/run.hpp"
#include "core/errors.hpp"
#include "core/text.hpp"
#include "data/targets.hpp"
#include "gram/stream.hpp"

namespace gramtile {
namespace {

constexpr Index kStreamingBlock = 256;

/// One side of the matrix.
struct Side {
  const Dataset& data;
  const MappedSamples& mapped;
};

void check_single_precision(Job& job, const Kernel& kernel, const Side& rows, const Side& columns) {
  const auto largest_self = [&](const Side& side) {
    const std::vector<double>& diagonal = side.mapped.diagonal;
    return job.comm().max(diagonal.empty() ? 0 : std::ranges::max(diagonal));
  };
  const double row_self = largest_self(rows);
  const double bound = std::sqrt(row_self) * std::sqrt(largest_self(columns));
  if (bound > std::numeric_limits<float>::max()) {
    refuse("{} may reach {:g}, which float32 cannot hold; use --dtype float64", kernel.text, bound);
  }
  if (bound > 0x1p24) {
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
  if (single) check_single_precision(run.job(), space.kernel(), rows, columns);
  const Grid grid = run.grid(std::max(rows.data.size(), columns.data.size()), kStreamingBlock,
                             streaming_shape(run.job(), space));
  {
    const auto phase = run.job().phase(Phase::write);
    write_side(file, "row", rows);
    write_side(file, "column", columns);
    const std::string column_fingerprint = fingerprint(run.comm(), columns.data.samples);
    file.edit([&](Hdf5File& hdf5) {
      write_targets(hdf5, targets);
      hdf5.set_attribute("/", "values", "kernel");
      hdf5.set_attribute("/", "column_fingerprint", column_fingerprint);
    });
  }
  stream_matrix(run.job(), grid, space, rows.mapped, file,
                single ? Element::float32 : Element::float64);

  run.summary().set("n", rows.data.size());
  run.summary().set("columns", columns.data.size());
  run.summary().line(
      "result",
      fmt::format("{}: /K is {} x {}, {}", file.path().string(), with_commas(rows.data.size()),
                  with_commas(columns.data.size()), single ? "float32" : "float64"));
  return run.finish(file, options.output, space.kernel().text,
                    fingerprint(run.comm(), rows.data.samples));
}

/// The columns' data set is the training set: it fixes the vector's columns and the kernel's
/// parameters. It is read whole, and need not have the rows' ids or targets.
ReadRequest columns_request(const GramOptions& options) {
  ReadRequest request{.options = {.path = *options.against,
                                  .reader = options.data.reader,
                                  .targets = options.data.targets,
                                  .skip_invalid = options.data.skip_invalid}};
  request.may_lack.insert(options.data.targets.begin(), options.data.targets.end());
  if (options.data.reader.id_column) request.may_lack.insert(*options.data.reader.id_column);
  return request;
}

Summary gram_against(Run& run, const GramOptions& options) {
  DataSource against(run.job(), columns_request(options));
  const Schema& schema = against.schema();
  const Kernel kernel = chosen_kernel(run.job(), options.kernel, schema);
  DataOptions row_options = options.data;
  row_options.reader.vector_columns.clear();  // as they were resolved for the columns
  DataSource source(run.job(),
                    comparable_request(row_options, kernel, schema.contents, schema.settings));
  std::vector<Path> inputs = source.schema().files;
  inputs.insert(inputs.end(), schema.files.begin(), schema.files.end());
  ResultFile file(run.comm(), {options.output.path, options.output.force, inputs}, "gram");

  Dataset data = run.read(source);
  const Targets targets = run.incidental_targets(source, data);
  const Dataset columns = run.read(against, "against");
  const FeatureSpace space = run.feature_space(kernel, columns);
  const MappedSamples rows = run.map(space, data);
  return write_gram(run, options, file, targets, space, {data, rows}, {columns, space.training()});
}

}  // namespace

Summary gram(const Session& session, const GramOptions& options) {
  Run run(session, options.run);
  if (options.against) return gram_against(run, options);
  DataSource source(run.job(), {options.data});
  const Kernel kernel = chosen_kernel(run.job(), options.kernel, source.schema());
  ResultFile file(run.comm(), {options.output.path, options.output.force, source.schema().files},
                  "gram");

  Dataset data = run.read(source);
  const Targets targets = run.incidental_targets(source, data);
  const FeatureSpace space = run.feature_space(kernel, data);
  const Side both{data, space.training()};
  return write_gram(run, options, file, targets, space, both, both);
}

}  // namespace gramtile
