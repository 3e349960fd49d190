// The TUDataset text format (Morris et al. 2020): one file for each property, with a row for each
// edge, vertex or graph of the whole set. Each rank parses a range of bytes of each file, and sends
// what it finds to the rank that owns the graph.
#include "core/errors.hpp"
#include "core/table.hpp"
#include "data/parsing/formats.hpp"
#include "data/parsing/property_files.hpp"
#include "data/parsing/rows.hpp"
#include "data/parsing/vertex_directory.hpp"
#include "parallel/routing.hpp"

namespace gramtile {
namespace {

constexpr std::string_view kIndicator = "_graph_indicator.txt";
constexpr std::array<std::string_view, 7> kTuEndings{kIndicator,
                                                     "_a.txt",
                                                     "_node_labels.txt",
                                                     "_node_attributes.txt",
                                                     "_edge_labels.txt",
                                                     "_graph_labels.txt",
                                                     "_graph_attributes.txt"};

struct TuFiles {
  InputFile edges;
  InputFile graph_indicator;
  std::optional<InputFile> vertex_labels;
  std::optional<InputFile> vertex_attributes;
  std::optional<InputFile> edge_labels;
};

/// The attributes of this rank's share of `vertices`. Collective.
Table read_attributes(const Communicator& comm, const TuFiles& files, const Partition& vertices) {
  if (!files.vertex_attributes) return {vertices.mine().size(), 0};
  const LineShare file(comm, *files.vertex_attributes);
  require_rows(file, {vertices, files.graph_indicator.name()});
  Buffer<double> values;
  const Index width = for_each_record(comm, file, [&](const Row& row, const auto& fields) {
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
                             const std::optional<Described>& targets) {
  Buffer<Index> graphs;
  graphs.reserve(file.rows().mine().size());
  comm.together([&] {
    file.for_each_row([&](const Row& row) {
      const Index graph = row_integer(row.text).value_or(0);
      if (graph < 1)
        file.refuse_row(row, quote(row.text) + " is not a graph number, counted from 1");
      if (targets && graph > targets->rows.size()) {
        file.refuse_row(row, fmt::format("this is graph {}, but {} has only {}", graph,
                                         Path(targets->counted_in).filename().string(),
                                         counted(targets->rows.size(), "row")));
      }
      graphs.push_back(graph - 1);
    });
  });
  return graphs;
}

Index count_graphs(const Job& job, const TuFiles& files, std::span<const Index> graphs,
                   const std::optional<Described>& targets) {
  const Index count = targets ? targets->rows.size()
                              : job.comm().max(graphs.empty() ? 0 : std::ranges::max(graphs) + 1);
  if (count == 0) refuse("{} lists no graphs", files.graph_indicator.name());
  constexpr double kBytesForEachGraph = 128;
  job.require_memory(
      kBytesForEachGraph * static_cast<double>(count),
      fmt::format("{} numbers {}, which", files.graph_indicator.name(), counted(count, "graph")),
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
      const auto ends = row_pair(row.text);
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
      read_labels(comm, files.vertex_labels, {vertices, files.graph_indicator.name()}, data.labels);
  samples.graphs.labels = deliver(std::span(labels), 1);
  const Table attributes = read_attributes(comm, files, vertices);
  samples.contents.attribute_count = attributes.columns();
  samples.graphs.attributes = deliver(attributes.values(), attributes.columns());
}

/// Collective.
void read_edges(const Communicator& comm, const TuFiles& files, VertexDirectory& directory,
                Dataset& data) {
  Buffer<ListedEdge> listed;
  {
    const LineShare file(comm, files.edges);
    const Buffer<Label> labels =
        read_labels(comm, files.edge_labels, {file.rows(), file.name()}, data.labels);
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

  Ragged<Edge>& edges = data.samples.graphs.edges;
  edges.values.reserve(listed.size() / 2);
  for (Index i = 0; i < rows.size(); ++i)
    add_simple_edges(rows[i], data.labels, edges, data.cleanup);
}

class TuReader final : public Reader {
 public:
  TuReader(Job& job, const Input& input, const ReadRequest& request) {
    Schema& schema = schema_to_fill() = start_schema(input, request);
    schema.contents.graphs = true;
    files_.graph_indicator = shallowest(input, kIndicator).at(0);
    const std::optional<InputFile> edges = find_file(input, "_a.txt");
    if (!edges) {
      const std::string name = files_.graph_indicator.name();
      refuse("{}_A.txt is missing; it lists the edges, and may be empty",
             name.substr(0, lower_case(name).rfind(kIndicator)));
    }
    files_.edges = *edges;
    const std::string& vertex_labels = schema.settings.vertex_labels;
    if (vertex_labels != "none" && vertex_labels != "degree") {
      files_.vertex_labels = find_file(input, "_node_labels.txt");
    }
    if (schema.settings.edge_labels != "none")
      files_.edge_labels = find_file(input, "_edge_labels.txt");
    files_.vertex_attributes = find_file(input, "_node_attributes.txt");

    if (const auto file = find_file(input, "_graph_attributes.txt")) {
      columns_.add_fields(job.comm(), *file, "graph_attributes", Task::regression,
                          EmptyCells::blank);
    }
    if (const auto file = find_file(input, "_graph_labels.txt")) {
      columns_.add_classes(job.comm(), *file, "graph_labels");
    }
    columns_.describe(schema);
  }

  std::optional<Dataset> next(Job& job, std::span<const WantedColumn> wanted,
                              Index /*most*/) override {
    if (std::exchange(done_, true)) return std::nullopt;
    const Communicator& comm = job.comm();
    const LineShare indicator(comm, files_.graph_indicator);
    const Buffer<Index> graphs = read_indicator(comm, indicator, columns_.described());
    VertexDirectory directory(comm, indicator.rows(), graphs,
                              count_graphs(job, files_, graphs, columns_.described()));
    Dataset data;
    std::vector<Index> weights = directory.graph_sizes();
    for (Index& weight : weights) ++weight;  // empty graphs are shared out too
    data.samples.partition = Partition::balanced(comm, weights);
    read_vertices(comm, files_, indicator.rows(), graphs, data);
    schema_to_fill().contents.attribute_count = data.samples.contents.attribute_count;
    read_edges(comm, files_, directory, data);
    columns_.deliver(comm, wanted, data);
    return data;
  }

 private:
  TuFiles files_;
  GraphColumns columns_;
  bool done_ = false;
};

}  // namespace

Format tu_format() {
  return {.name = "tu",
          .gather = [](const Input& input) { return gather_around(input, kIndicator, kTuEndings); },
          .open = open_as<TuReader>};
}

}  // namespace gramtile
