#include "commands/steps/run.hpp"

#include <fmt/chrono.h>

#include "core/errors.hpp"
#include "core/machine.hpp"
#include "core/simd.hpp"
#include "core/text.hpp"
#include "core/threads.hpp"
#include "gramtile/core/version.hpp"

namespace gramtile {
namespace {

const RunOptions& checked(const RunOptions& options) {
  constexpr int kMostThreads = 1024;
  if (!Range{1, kMostThreads + 1}.contains(options.threads.value_or(1))) {
    refuse("--threads must be from 1 to {}", kMostThreads);
  }
  if (options.block_size.value_or(1) < 1) refuse("--block-size must be at least 1");
  if (options.memory_bytes.value_or(1) < 1) refuse("--memory must be a size such as 900M or 8G");
  if (!(options.checkpoint_seconds >= 0)) refuse("--checkpoint-seconds must not be negative");
  return options;
}

}  // namespace

Summary carry_out(const Session& session, const RunOptions& options,
                  const std::function<Summary(Run&)>& command) {
  Run run(session, options);
  try {
    return command(run);
  } catch (const Error& error) {
    if (error.kind() == Error::Kind::refusal) run.job().checkpoint().abandon();
    throw;
  }
}

Run::Run(const Session& session, const RunOptions& options)
    : job_(communicator_of(session), session.listener(), checked(options).threads,
           options.memory_bytes, options.checkpoint_seconds),
      block_(options.block_size) {
  traffic() = {};
  if (options.grid) shape_ = parse_shape(*options.grid, comm().size());
  comm().together([] {
    if (const auto name = environment("GRAMTILE_SIMD")) use_instruction_set(*name);
  });
}

void Tally::add(const Communicator& comm, const Dataset& data) {
  contents = data.samples.contents;
  samples += data.size();
  vertices += comm.sum<Index>(std::ssize(data.samples.graphs.labels.values));
  edges += comm.sum<Index>(std::ssize(data.samples.graphs.edges.values));
  std::ranges::copy(data.skipped.ids, std::back_inserter(skipped.ids));
  if (skipped.first_problems.empty()) skipped.first_problems = data.skipped.first_problems;
}

OutputRequest Run::output(const OutputOptions& options, std::vector<Path> inputs,
                          std::string settings) {
  return {options.path, options.force, std::move(inputs), &job_.checkpoint(), std::move(settings)};
}

StoredModel Run::read_model(const Path& path) {
  const auto phase = job_.phase(Phase::read);
  StoredModel stored = gramtile::read_model(comm(), path);
  summary_.line("model", fmt::format("{}: {}, trained on {}", path.string(), stored.kernel.text,
                                     counted(stored.training.size(), "sample")));
  return stored;
}

Dataset Run::read(DataSource& source, std::string_view label) {
  Dataset data = source.read(job_);
  Tally tally;
  tally.add(comm(), data);
  describe(label, source.schema().name, tally, data.notes);
  return data;
}

void Run::describe(std::string_view label, const Path& path, const Tally& tally,
                   std::vector<std::string> notes) {
  const Contents& contents = tally.contents;
  std::string text =
      path.string() + ": " + counted(tally.samples, contents.graphs ? "graph" : "sample");
  if (contents.graphs) {
    text += fmt::format(", {}, {}", counted(tally.vertices, "vertex", "vertices"),
                        counted(tally.edges, "edge"));
  }
  if (contents.dimension > 0) text += ", " + counted(contents.dimension, "number") + " each";

  const Index skipped = std::ssize(tally.skipped.ids);
  if (skipped > 0) {
    notes.push_back(with_commas(skipped) + " invalid");
    job_.warn(fmt::format("{} has {}:{}", path.string(), counted(skipped, "invalid sample"),
                          tally.skipped.problem_lines()));
  }
  summary_.line(label, text);
  if (!notes.empty()) summary_.line("", join(notes, "; "));
  if (label == "against" || label == "test data") return;
  summary_.set("skipped", skipped);
  skipped_ids_ = tally.skipped.ids;
}

Targets Run::incidental_targets(const DataSource& source, Dataset& data) {
  const DataOptions& options = source.request().options;
  try {
    return resolve_targets(comm(), data, options.task);
  } catch (const Error& error) {
    if (!options.targets.empty() || !source.schema().guessed_target) throw;
    job_.warn(fmt::format("the result has no targets, because {}", error.what()));
  }
  std::ranges::move(std::exchange(data.targets, {}), std::back_inserter(data.columns));
  return resolve_targets(comm(), data, options.task);
}

bool Run::warn_of_featureless(const Dataset& data, const MappedSamples& mapped) {
  constexpr Index kNamed = 5;
  Index count = 0;
  Texts first_ids;
  for (Index i = 0; i < std::ssize(mapped.diagonal); ++i) {
    if (mapped.diagonal[i] == 0 && data.problems[i].empty() && !mapped.unfit.contains(i) &&
        count++ < kNamed)
      first_ids.add_row(data.ids[i]);
  }
  count = comm().sum(count);
  if (count == 0) return false;
  std::vector<std::string> ids = to_strings(comm().concatenate(first_ids));
  ids.resize(std::min(count, kNamed));
  job_.warn(fmt::format("the kernel finds no features in {}, whose values are all 0: id {}{}",
                        counted(count, "sample"), join(ids), count > kNamed ? ", ..." : ""));
  return true;
}

FeatureSpace Run::feature_space(const Kernel& kernel, const Dataset& data) {
  FeatureSpace space(job_, kernel, data.samples, &data.ids);
  summary_.line("kernel", space.kernel().text);
  summary_.set("kernel", space.kernel().text);
  warn_of_featureless(data, space.training());
  return space;
}

MappedSamples Run::map(const FeatureSpace& space, const Dataset& data) {
  MappedSamples mapped = space.map(job_, data.samples);
  warned_of_batch_ = warned_of_batch_ || warn_of_featureless(data, mapped);
  return mapped;
}

Grid Run::grid(Index n, Index largest_block, std::optional<GridShape> shape) {
  Grid grid{comm(), shape_.value_or(shape.value_or(GridShape::squarest(comm().size())))};
  grid.block = block_size(grid.shape, n, largest_block, block_);

  const auto threads = comm().min<Index>(thread_count());
  std::string vectors = instruction_set();
  comm().broadcast(vectors);
  summary_.line("layout", fmt::format("{} of {}, {}x{} grid, blocks of {}, {}",
                                      counted(comm().size(), "rank"), counted(threads, "thread"),
                                      grid.shape.rows, grid.shape.columns, grid.block, vectors));
  summary_.set("threads", threads);
  summary_.set("grid", std::vector<Index>{grid.shape.rows, grid.shape.columns});
  summary_.set("block_size", grid.block);
  summary_.set("instruction_set", vectors);
  return grid;
}

Summary Run::finish() {
  summary_.set<Index>("ranks", comm().size());
  const double resumed = job_.checkpoint().resumed_fraction();
  summary_.set("resumed_fraction", resumed);
  if (resumed > 0)
    summary_.line("resumed",
                  fmt::format("{:.0f}% of the work came from a checkpoint", 100 * resumed));
  summary_.set("sent_bytes", comm().max(traffic().sent_bytes));
  summary_.set("largest_message_bytes", comm().max(traffic().largest_message));
  std::vector<std::string> parts;
  for (const auto& [phase, name] :
       {std::pair{Phase::read, "read"}, std::pair{Phase::features, "features"},
        std::pair{Phase::tiles, "tiles"}, std::pair{Phase::solve, "solve"},
        std::pair{Phase::write, "write"}}) {
    const double seconds = comm().max(job_.timer().seconds(phase));
    summary_.set(std::string("seconds/") + name, seconds);
    if (seconds > 0) parts.push_back(fmt::format("{} {}", name, format_duration(seconds)));
  }
  if (comm().any(job_.fill_seconds() > 0))
    summary_.set("fill_cpu_seconds", comm().all_gather(job_.fill_seconds()));
  const double total = comm().max(job_.timer().total_seconds());
  const Index peak = comm().max(peak_resident_bytes());
  summary_.set("seconds/total", total);
  summary_.set("peak_memory_bytes", peak);
  summary_.line("time", fmt::format("{} ({}); a rank held at most {}", format_duration(total),
                                    join(parts), format_bytes(static_cast<double>(peak))));
  return summary_.build();
}

Summary Run::finish(ResultFile& file, const OutputOptions& output, const std::string& kernel,
                    const std::string& data_fingerprint) {
  Summary summary = finish();
  file.edit([&](Hdf5File& hdf5) {
    hdf5.write("/skipped", {{"sample", std::ssize(skipped_ids_)}}, skipped_ids_);
    hdf5.set_attribute("/", "kernel", kernel);
    hdf5.set_attribute("/", "summary", summary.json());
    hdf5.set_attribute("/", "command", output.command);
    hdf5.set_attribute("/", "version", std::string(version()));
    hdf5.set_attribute("/", "ranks", comm().size());
    hdf5.set_attribute("/", "data_fingerprint", data_fingerprint);
    hdf5.set_attribute("/", "created", fmt::format("{:%FT%TZ}", fmt::gmtime(std::time(nullptr))));
  });
  file.commit();
  return summary;
}

}  // namespace gramtile
