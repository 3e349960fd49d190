#include <cmath>

#include "commands/steps/setup.hpp"
#include "core/errors.hpp"
#include "core/random.hpp"
#include "core/text.hpp"
#include "gram/panels.hpp"

namespace gramtile {
namespace {

constexpr Index kSampledSide = 64;

/// Rising.
std::vector<Index> spread_sample(Index size, Index stream) {
  const Index count = std::min(size, kSampledSide);
  Random random(0, stream);
  std::vector<Index> sample;
  for (Index k = 0; k < count; ++k) {
    const Range stretch = Range{0, size}.piece(k, count);
    sample.push_back(stretch.begin + random.below(stretch.size()));
  }
  return sample;
}

void require_same_samples(const Hdf5File& file, const std::string& attribute,
                          const std::string& found, const Path& path) {
  if (found == file.text_attribute("/", attribute)) return;
  refuse(
      "{} was not made from {} as it is read here; give the data and the data options of its job{}",
      file.path().string(), path.string(),
      attribute == "column_fingerprint" ? ", --against included" : "");
}

/// Returns how many entries it compared.
Index recompute_entries(Run& run, const Hdf5File& file, const VerifyOptions& options,
                        const Dataset& rows) {
  Job& job = run.job();
  const std::string text = file.text_attribute("/", "kernel");
  std::optional<Dataset> against;
  if (options.against) {
    DataSource source(job, columns_request(*options.data, *options.against, text));
    against = run.read(source, "against");
  }
  const Dataset& columns = against ? *against : rows;
  require_same_samples(file, "column_fingerprint", fingerprint(run.comm(), columns.samples),
                       options.against.value_or(options.data->path));
  const FeatureSpace space(job, parse_kernel(text), columns.samples, &columns.ids);
  const Kernel kernel = file.text_attribute("/", "values") == "distance"
                            ? distances_of(space.kernel())
                            : space.kernel();
  const std::vector<Index> down = spread_sample(rows.size(), 0);
  const std::vector<Index> across = spread_sample(columns.size(), 1);
  const auto mine = slice(down, Partition::even(run.comm(), std::ssize(down)).mine());
  const auto source =
      ColumnPanel(job, space, across, kernel).tiles(job, space.map(job, rows.samples), mine);
  run.comm().together([&] {
    Table values(std::ssize(mine), std::ssize(across));
    fill_band(source, 0, tile_of(values));
    for (Index i = 0; i < values.rows(); ++i) {
      const Buffer<double> stored = file.read<double>("/K", Range{mine[i], mine[i] + 1});
      const double allowed = 1e-6 * std::ranges::max(stored);  // enough for float32
      for (Index j = 0; j < values.columns(); ++j) {
        if (std::abs(values(i, j) - stored[across[j]]) <= allowed + 1e-6 * std::abs(values(i, j)))
          continue;
        refuse("{} is wrong: /K[{}, {}] is {}, and the kernel gives {}", file.path().string(),
               mine[i], across[j], stored[across[j]], values(i, j));
      }
    }
  });
  return std::ssize(down) * std::ssize(across);
}

/// A model leaves out the samples that have no target, and those that were set aside.
Dataset samples_of_model(const Communicator& comm, const Hdf5File& file, Dataset data) {
  const std::vector<std::string> wanted = file.read_text("/ids");
  const std::vector<std::string> ids = all_ids(comm, data);
  std::vector<Index> rows;
  for (Index i = 0; i < data.size() && rows.size() < wanted.size(); ++i) {
    if (ids[i] == wanted[rows.size()]) rows.push_back(i);
  }
  return rows.size() == wanted.size() ? select(comm, std::move(data), rows) : data;
}

void compare_with_data(Run& run, const Hdf5File& file, const std::string& kind,
                       const VerifyOptions& options) {
  const std::string kernel = file.text_attribute("/", "kernel");
  DataSource source(
      run.job(),
      training_request(*options.data, kernel.empty() ? std::nullopt : std::optional(kernel)));
  Dataset data;
  Fingerprint found;
  if (kind == "prediction") {
    while (const std::optional<Dataset> batch = source.next(run.job()))
      found.add(run.comm(), batch->samples);
  } else {
    data = run.read(source);
    if (kind == "model" || kind == "cv") data = samples_of_model(run.comm(), file, std::move(data));
    found.add(run.comm(), data.samples);
  }
  require_same_samples(file, "data_fingerprint", found.text(), options.data->path);
  if (kind != "gram")
    return run.summary().line("", "it was made from the samples of " + options.data->path.string());
  const Index entries = recompute_entries(run, file, options, data);
  run.summary().line("",
                     fmt::format("{} agree with the kernel", counted(entries, "entry", "entries")));
  run.summary().set("entries_recomputed", entries);
}

}  // namespace

Summary verify(const Session& session, const VerifyOptions& options) {
  Run run(session, options.run);
  if (options.against && !options.data) refuse("--against needs --data");
  std::optional<Hdf5File> file;
  std::string kind;
  run.comm().together([&] { kind = result_kind(open_result(file, options.path)); });
  Index bytes = 0;
  {
    const auto phase = run.job().phase(Phase::read);
    const auto step = run.job().step("verifying");
    bytes = require_intact(run.comm(), *file);
  }
  run.summary().set("kind", kind);
  run.summary().set("bytes", bytes);
  run.summary().line(
      "result", fmt::format("{}: a complete {} result, whose {} match their checksums",
                            options.path.string(), kind, format_bytes(static_cast<double>(bytes))));
  if (options.data) compare_with_data(run, *file, kind, options);
  return run.finish();
}

}  // namespace gramtile
