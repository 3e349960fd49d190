// The TUDataset text format (Morris et al. 2020): one file for each property, with a row for each
// edge, vertex or graph of the whole set. Each rank parses a range of bytes of each file, and sends
// what it finds to the rank that owns the graph.
#include "data/readers/tu.hpp"

#include "core/errors.hpp"
#include "data/readers/line_share.hpp"
#include "data/readers/tu_rows.hpp"
#include "data/readers/tu_targets.hpp"
#include "data/readers/vertex_directory.hpp"
#include "parallel/routing.hpp"

namespace gramtile {
namespace {

/// A file's rows must match those of the file that it describes.
void require_rows(const LineShare& file, const Partition& described, const Path& described_file) {
  if (file.rows().size() == described.size()) return;
  refuse("{} has {}, but {} has {}; it needs one for each", file.name(),
         counted(file.rows().size(), "row"), described_file.filename().string(),
         with_commas(described.size()));
}

/// The labels of this rank's share of `described`. Collective.
Buffer<Label> read_labels(const Communicator& comm, const std::optional<Path>& path,
                          const Partition& described, const Path& described_file,
                          LabelTable& table) {
  if (!path) return Buffer<Label>(described.mine().size(), kNoLabel);
  const LineShare file(comm, *path);
  require_rows(file, described, described_file);
  Buffer<Label> labels;
  labels.reserve(file.rows().mine().size());
  file.for_each_row([&](const Row& row) { labels.push_back(table.intern(tu_label(row.text))); });
  return repartition(comm, labels, file.rows(), described);
}

/// The attributes of this rank's share of `vertices`. Collective.
Table read_attributes(const Communicator& comm, const TuFiles& files, const Partition& vertices) {
  if (!files.vertex_attributes) return {vertices.mine().size(), 0};
  const LineShare file(comm, *files.vertex_attributes);
  require_rows(file, vertices, files.graph_indicator);
  Buffer<double> values;
  const Index width = for_each_tu_record(comm, file, [&](const Row& row, const auto& fields) {
    for (const std::string& field : fields) {
      const std::optional<double> value = parse_number(field);
      if (!value) file.refuse_row(row, quote(field) + " is not a finite number");
      values.push_back(*value);
    }
  });
  return {vertices.mine().size(), width, repartition(comm, values, file.rows(), vertices, width)};
}

/// The graph, from 0, of each vertex in this rank's share. Collective.
Buffer<Index> read_indicator(const Communicator& comm, const LineShare& file,
                             const std::optional<TuTargets>& targets) {
  Buffer<Index> graphs;
  graphs.reserve(file.rows().mine().size());
  comm.together([&] {
    file.for_each_row([&](const Row& row) {
      const Index graph = tu_integer(row.text).value_or(0);
      if (graph < 1)
        file.refuse_row(row, quote(row.text) + " is not a graph number, counted from 1");
      if (targets && graph > targets->rows.size()) {
        file.refuse_row(
            row, fmt::format("this is graph {}, but {} has only {}", graph, targets->counted_in,
                             counted(targets->rows.size(), "row")));
      }
      graphs.push_back(graph - 1);
    });
  });
  return graphs;
}

Index count_graphs(const Job& job, const TuFiles& files, std::span<const Index> graphs,
                   const std::optional<TuTargets>& targets) {
  const Index count = targets ? targets->rows.size()
                              : job.comm().max(graphs.empty() ? 0 : std::ranges::max(graphs) + 1);
  if (count == 0) refuse("{} lists no graphs", files.graph_indicator.string());
  constexpr double kBytesForEachGraph = 128;
  job.require_memory(
      kBytesForEachGraph * static_cast<double>(count),
      fmt::format("{} numbers {}, which", files.graph_indicator.string(), counted(count, "graph")),
      "number the graphs 1, 2, 3 and so on");
  return count;
}

struct ListedEdge {
  Index graph;
  Edge edge;
};

/// This rank's share of the rows of `A`. Collective.
Buffer<ListedEdge> parse_edges(const Communicator& comm, const LineShare& file,
                               std::span<const Label> labels, VertexDirectory& directory) {
  Buffer<ListedEdge> edges;
  edges.reserve(labels.size());
  const auto place = [&](const Row& row, Index vertex) {
    if (vertex < 1 || vertex > directory.vertex_count()) {
      file.refuse_row(row, fmt::format("there is no vertex {}: the graph indicator lists vertices "
                                       "1 to {}",
                                       vertex, directory.vertex_count()));
    }
    return directory.find(vertex - 1);
  };
  comm.together([&] {
    file.for_each_row([&](const Row& row) {
      const auto ends = tu_pair(row.text);
      if (!ends)
        file.refuse_row(row, quote(row.text) + " is not two vertex numbers, such as '1, 2'");
      const auto from = place(row, (*ends)[0]);
      const auto to = place(row, (*ends)[1]);
      if (from.graph != to.graph) {
        file.refuse_row(row, fmt::format("the edge {} joins graphs {} and {}; an edge must stay "
                                         "within one graph",
                                         quote(row.text), from.graph + 1, to.graph + 1));
      }
      edges.push_back({from.graph, {from.vertex, to.vertex, labels[edges.size()]}});
    });
  });
  return edges;
}

/// Sorts items into one row for each graph of `share`, and keeps their order within a graph.
template <class T, class GraphOf, class ValuesOf>
Ragged<T> group_by_graph(Range share, Index count, Index width, const GraphOf& graph_of,
                         const ValuesOf& values_of) {
  std::vector<Index> sizes(share.size());
  for (Index i = 0; i < count; ++i) sizes[graph_of(i) - share.begin] += width;
  Ragged<T> rows{offsets_of(sizes), Buffer<T>(count * width)};
  std::vector<Index> next = rows.offsets;
  for (Index i = 0; i < count; ++i) {
    Index& place = next[graph_of(i) - share.begin];
    std::copy_n(values_of(i), width, rows.values.data() + place);
    place += width;
  }
  return rows;
}

/// Collective.
void read_vertices(const Communicator& comm, const TuFiles& files, const Partition& vertices,
                   std::span<const Index> graphs, Dataset& data) {
  Samples& samples = data.samples;
  const Routing routing(comm.size(), std::ssize(graphs),
                        [&](Index i) { return samples.partition.owner(graphs[i]); });
  const Buffer<Index> owned = routing.send(comm, graphs).values;
  const auto deliver = [&]<class T>(std::span<const T> values, Index width) {
    const Buffer<T> arrived = routing.send(comm, values, width).values;
    return group_by_graph<T>(
        samples.partition.mine(), std::ssize(owned), width, [&](Index i) { return owned[i]; },
        [&](Index i) { return arrived.data() + i * width; });
  };
  const Buffer<Label> labels =
      read_labels(comm, files.vertex_labels, vertices, files.graph_indicator, data.labels);
  samples.graphs.labels = deliver(std::span(labels), 1);
  const Table attributes = read_attributes(comm, files, vertices);
  samples.attribute_count = attributes.columns();
  samples.graphs.attributes = deliver(attributes.values(), attributes.columns());
}

/// Collective.
EdgeCleanup read_edges(const Communicator& comm, const TuFiles& files, VertexDirectory& directory,
                       Dataset& data) {
  Buffer<ListedEdge> listed;
  {
    const LineShare file(comm, files.edges);
    const Buffer<Label> labels =
        read_labels(comm, files.edge_labels, file.rows(), files.edges, data.labels);
    listed = parse_edges(comm, file, labels, directory);
  }
  data.labels.merge(comm);
  const Partition& partition = data.samples.partition;
  listed = Routing(comm.size(), std::ssize(listed),
                   [&](Index i) { return partition.owner(listed[i].graph); })
               .send(comm, listed)
               .values;
  Ragged<Edge> rows = group_by_graph<Edge>(
      partition.mine(), std::ssize(listed), 1, [&](Index i) { return listed[i].graph; },
      [&](Index i) { return &listed[i].edge; });

  EdgeCleanup cleanup;
  Ragged<Edge>& edges = data.samples.graphs.edges;
  edges.values.reserve(listed.size() / 2);
  for (Index i = 0; i < rows.size(); ++i) add_simple_edges(rows[i], data.labels, edges, cleanup);
  return {comm.sum(cleanup.loops), comm.sum(cleanup.repeats), comm.sum(cleanup.conflicts)};
}

/// The files that the reader settings leave in use.
TuFiles files_in_use(TuFiles files, const ReaderOptions& reader) {
  const std::string& vertex = reader.vertex_labels;
  if (vertex != "given" && vertex != "degree" && vertex != "none") {
    refuse("--vertex-labels is given, degree or none for a TUDataset, not {}", quote(vertex));
  }
  if (reader.edge_labels != "given" && reader.edge_labels != "none") {
    refuse("--edge-labels is given or none for a TUDataset, not {}", quote(reader.edge_labels));
  }
  if (vertex != "given") files.vertex_labels.reset();
  if (reader.edge_labels != "given") files.edge_labels.reset();
  return files;
}

}  // namespace

Dataset read_tu(Job& job, const TuFiles& all_files, const DataOptions& options,
                bool targets_required) {
  const Communicator& comm = job.comm();
  const TuFiles files = files_in_use(all_files, options.reader);
  const std::optional<TuTargets> targets = read_tu_targets(comm, files);
  const LineShare indicator(comm, files.graph_indicator);
  const Buffer<Index> graphs = read_indicator(comm, indicator, targets);
  VertexDirectory directory(comm, indicator.rows(), graphs,
                            count_graphs(job, files, graphs, targets));

  Dataset data;
  std::vector<Index> weights = directory.graph_sizes();
  for (Index& weight : weights) ++weight;  // empty graphs are shared out too
  data.samples.partition = Partition::balanced(comm, weights);
  read_vertices(comm, files, indicator.rows(), graphs, data);
  const EdgeCleanup cleanup = read_edges(comm, files, directory, data);
  for (const Index i : indices(data.samples.partition.mine())) {
    data.ids.add_row(std::to_string(i + 1));
    data.lines.push_back(i + 1);
  }
  choose_tu_targets(comm, targets, options.targets, targets_required, data);

  if (!files.vertex_labels && options.reader.vertex_labels != "degree") {
    data.notes.emplace_back("the graphs are unlabelled");
  }
  if (cleanup.loops > 0) data.notes.push_back("dropped " + counted(cleanup.loops, "loop"));
  if (cleanup.repeats > 0)
    data.notes.push_back("dropped " + counted(cleanup.repeats, "repeated edge"));
  if (cleanup.conflicts > 0) {
    job.warn(fmt::format("{} lists {} with different labels; each takes its smallest",
                         files.edges.string(), counted(cleanup.conflicts, "edge")));
  }
  return data;
}

}  // namespace gramtile
