#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "commands/steps/duplicates.hpp"
#include "core/errors.hpp"
#include "core/text.hpp"
#include "data/targets.hpp"

namespace gramtile {
namespace {

void describe_arrays(SummaryBuilder& summary, const Hdf5File& file) {
  Index position = 0;
  for (const std::string& name : file.arrays()) {
    const std::vector<Index> shape = file.shape(name);
    summary.line(name, fmt::format("{}", fmt::join(shape, " x ")));
    summary.set(fmt::format("arrays/{}/name", position), name);
    summary.set(fmt::format("arrays/{}/shape", position++), shape);
  }
}

void describe_result(SummaryBuilder& summary, const Hdf5File& file) {
  const std::string kind = result_kind(file);
  summary.line("kind", kind);
  summary.set("kind", kind);
  summary.set("format_version", file.integer_attribute("/", "format_version"));
  for (const char* name : {"kernel", "task", "learner", "command", "created", "version"}) {
    if (!file.has_attribute("/", name)) continue;
    summary.line(name, file.text_attribute("/", name));
    summary.set(name, file.text_attribute("/", name));
  }
  summary.set("n", file.shape(kind == "gram" ? "/row_ids" : "/ids", 1)[0]);
  describe_arrays(summary, file);
  summary.set_json("summary", file.text_attribute("/", "summary"));
}

void describe_graphs(Run& run, const Samples& samples) {
  const Communicator& comm = run.comm();
  const Buffer<Index> sizes = comm.concatenate(sizes_of(samples.graphs.labels.offsets));
  const Index vertices = std::reduce(sizes.begin(), sizes.end());
  const Index empty = std::ranges::count(sizes, 0);
  const Index vertex_labels = std::ssize(distinct_vertex_labels(comm, samples));
  const Index edge_labels = std::ssize(distinct_edge_labels(comm, samples));

  SummaryBuilder& summary = run.summary();
  summary.line("sizes",
               fmt::format("{} to {} vertices, {:.1f} on average{}", std::ranges::min(sizes),
                           with_commas(std::ranges::max(sizes)),
                           static_cast<double>(vertices) / static_cast<double>(sizes.size()),
                           empty > 0 ? "; " + counted(empty, "graph") + " with none" : ""));
  summary.line("labels",
               fmt::format("{}, {}, {}", counted(vertex_labels, "vertex label"),
                           counted(edge_labels, "edge label"),
                           counted(samples.contents.attribute_count, "vertex attribute")));
  summary.set("vertices", vertices);
  summary.set("edges", comm.sum<Index>(std::ssize(samples.graphs.edges.values)));
  summary.set("largest_graph", std::ranges::max(sizes));
  summary.set("empty_graphs", empty);
  summary.set("vertex_labels", vertex_labels);
  summary.set("edge_labels", edge_labels);
  summary.set("vertex_attributes", samples.contents.attribute_count);
}

std::string describe_classes(const Targets& targets, std::span<const double> values) {
  constexpr std::size_t kShown = 10;
  std::vector<Index> counts(targets.classes.size());
  for (const double value : values) ++counts[static_cast<Index>(value)];
  std::vector<std::string> parts;
  for (std::size_t i = 0; i < counts.size(); ++i) {
    if (counts[i] > 0)
      parts.push_back(fmt::format("{}: {}", targets.classes[i], with_commas(counts[i])));
  }
  const std::string total = counted(std::ssize(parts), "class", "classes");
  if (parts.size() > kShown) {
    parts.resize(kShown);
    parts.emplace_back("...");
  }
  return fmt::format("{} ({})", total, join(parts));
}

void describe_targets(SummaryBuilder& summary, const Targets& targets) {
  summary.set("targets", targets.names);
  if (targets.count() == 0) return summary.line("target", "none");
  summary.set("task", task_name(targets.task));
  if (targets.task == Task::classification) summary.set("classes", targets.classes);
  for (Index j = 0; j < targets.count(); ++j) {
    std::vector<double> values;
    for (Index i = 0; i < targets.values.rows(); ++i) {
      if (!std::isnan(targets.values(i, j))) values.push_back(targets.values(i, j));
    }
    std::vector<std::string> parts;
    if (!values.empty()) {
      parts.push_back(
          targets.task == Task::classification
              ? describe_classes(targets, values)
              : fmt::format("{:g} to {:g}", std::ranges::min(values), std::ranges::max(values)));
    }
    const Index missing = targets.values.rows() - std::ssize(values);
    if (missing > 0) parts.push_back(with_commas(missing) + " missing");
    summary.line("target", targets.names[j] + ": " + join(parts));
    summary.set(fmt::format("missing/{}", j), missing);
  }
}

void describe_others(Run& run, const Samples& samples) {
  const Communicator& comm = run.comm();
  if (samples.contents.vectors) {
    Index largest = -1;
    for (const Coordinate& entry : samples.vectors.values) largest = std::max(largest, entry.index);
    const auto entries = comm.sum<Index>(std::ssize(samples.vectors.values));
    const Index dimension = samples.contents.dimension > 0 ? samples.contents.dimension
                                                           : std::max<Index>(comm.max(largest), 0);
    run.summary().line(
        "vectors",
        fmt::format("{} {}; {} not zero",
                    samples.contents.dimension > 0 ? "of length" : "sparse, with indices up to",
                    with_commas(dimension), counted(entries, "entry", "entries")));
    run.summary().set("dimension", dimension);
  }
  if (samples.contents.strings) {
    const Buffer<Index> sizes = comm.concatenate(sizes_of(samples.strings.offsets));
    run.summary().line("strings", fmt::format("{} to {} bytes", std::ranges::min(sizes),
                                              with_commas(std::ranges::max(sizes))));
  }
}

void describe_columns(SummaryBuilder& summary, const DataSource& source) {
  summary.line("format", source.format());
  summary.set("format", source.format());
  std::vector<std::string> names;
  for (const Column& column : source.schema().columns) names.push_back(column.name);
  if (!names.empty()) summary.line("columns", source.schema().column_list());
  summary.set("column_names", names);
  summary.set("vector_columns", source.schema().settings.vector_columns);
}

/// Describes an HDF5 file that is not itself a data set, and says whether `path` is one.
bool describe_hdf5(Run& run, const Path& path) {
  SummaryBuilder& summary = run.summary();
  std::optional<Hdf5File> file;
  std::string kind;
  run.comm().together([&] {
    if (!Hdf5File::is_hdf5(path)) return;
    if (open_result(file, path).has_attribute("/", "format_version")) {
      kind = result_kind(*file);
      return;
    }
    summary.line(
        "kind", fmt::format("HDF5 from another program; read a matrix as {}:/path", path.string()));
    describe_arrays(summary, *file);
  });
  if (kind.empty() || kind == "dataset") return file && kind.empty();
  require_intact(run.comm(), *file, kElementsCheckedInPassing);
  run.comm().together([&] { describe_result(summary, *file); });
  return true;
}

}  // namespace

Summary info(const Session& session, const InfoOptions& options) {
  Run run(session, options.run);
  const bool described = describe_hdf5(run, options.data.path);
  const auto refuse_duplicates = [&] {
    refuse("--duplicates compares graphs, and {} is not a data set of graphs",
           options.data.path.string());
  };
  if (described && options.duplicates) refuse_duplicates();
  if (described) return run.summary().build();

  ReadRequest request{options.data};
  request.options.skip_invalid = true;  // they are what the user wants to hear about
  DataSource source(run.job(), request);
  if (options.duplicates && !source.schema().contents.graphs) refuse_duplicates();
  Dataset data = run.read(source);
  run.summary().set("n", data.size());
  run.summary().set("invalid_ids", data.skipped.ids);
  describe_columns(run.summary(), source);
  if (data.samples.contents.graphs) describe_graphs(run, data.samples);
  describe_others(run, data.samples);
  const Targets targets = run.incidental_targets(source, data);
  describe_targets(run.summary(), targets);
  if (options.duplicates) describe_duplicates(run, data, targets);
  return run.finish();
}

}  // namespace gramtile
