// The Open Graph Benchmark's layout (Hu et al. 2020): `raw/*.csv.gz` with a row for each graph,
// vertex or edge, graph after graph. An edge's ends count from 0 within its graph.
#include "core/errors.hpp"
#include "data/parsing/formats.hpp"
#include "data/parsing/property_files.hpp"
#include "data/parsing/rows.hpp"

namespace gramtile {
namespace {

constexpr std::string_view kVertexCounts = "/num-node-list.csv";
constexpr std::array<std::string_view, 6> kOgbEndings{kVertexCounts,    "/num-edge-list.csv",
                                                      "/edge.csv",      "/node-feat.csv",
                                                      "/edge-feat.csv", "/graph-label.csv"};

/// All of a file's counts, on every rank. Collective.
Buffer<Index> read_counts(const Communicator& comm, const LineShare& file) {
  Buffer<Index> counts;
  comm.together([&] {
    file.for_each_row([&](const Row& row) {
      const Index count = row_integer(row.text).value_or(-1);
      if (count < 0 || count > std::numeric_limits<Vertex>::max()) {
        file.refuse_row(row, quote(row.text) + " is not a count from 0 to 2^31");
      }
      counts.push_back(count);
    });
  });
  return comm.concatenate(counts);
}

/// The edges of this rank's share of `edges.rows`, without labels. Collective.
Buffer<Edge> read_ends(const Communicator& comm, const InputFile& input, const Described& edges,
                       std::span<const Index> edge_starts, std::span<const Index> sizes) {
  const LineShare file(comm, input);
  require_rows(file, edges);
  Buffer<Edge> listed;
  comm.together([&] {
    Index graph = 0;
    file.for_each_row([&](const Row& row) {
      while (edge_starts[graph + 1] <= file.rows().mine().begin + std::ssize(listed)) ++graph;
      const auto ends = row_pair(row.text);
      if (!ends)
        file.refuse_row(row, quote(row.text) + " is not two vertex numbers, such as '0,1'");
      for (const Index end : *ends) {
        if (Range{0, sizes[graph]}.contains(end)) continue;
        file.refuse_row(
            row, fmt::format("there is no vertex {} in graph {}, which has {}, counted from 0", end,
                             graph + 1, sizes[graph]));
      }
      listed.push_back({narrow<Vertex>((*ends)[0]), narrow<Vertex>((*ends)[1]), kNoLabel});
    });
  });
  return repartition(comm, listed, file.rows(), edges.rows);
}

class OgbReader final : public Reader {
 public:
  OgbReader(Job& job, Input input, const ReadRequest& request) : input_(std::move(input)) {
    Schema& schema = schema_to_fill() = start_schema(input_, request);
    schema.contents.graphs = true;
    if (const auto file = find_file(input_, "/graph-label.csv")) {
      // A graph that has none of its targets is a row of commas.
      columns_.add_fields(job.comm(), *file, "graph_label", Task::automatic, EmptyCells::row);
    }
    columns_.describe(schema);
  }

  std::optional<Dataset> next(Job& job, std::span<const WantedColumn> wanted,
                              Index /*most*/) override {
    if (std::exchange(done_, true)) return std::nullopt;
    const Communicator& comm = job.comm();
    const LineShare vertex_file(comm, required(kVertexCounts));
    const LineShare edge_file(comm, required("/num-edge-list.csv"));
    require_rows(edge_file, {vertex_file.rows(), vertex_file.name()});
    if (const auto labelled = columns_.described()) require_rows(vertex_file, *labelled);
    const Buffer<Index> sizes = read_counts(comm, vertex_file);
    const Buffer<Index> edge_counts = read_counts(comm, edge_file);
    if (sizes.empty()) return std::nullopt;

    Dataset data;
    const Partition& partition = data.samples.partition = Partition::even(comm, std::ssize(sizes));
    const Partition vertices = Partition::of_items(partition, offsets_of(sizes));
    job.require_memory(sizeof(Label) * static_cast<double>(vertices.mine().size()),
                       fmt::format("{} counts {}, which", vertex_file.name(),
                                   counted(vertices.size(), "vertex", "vertices")),
                       "check its counts");
    Graphs& graphs = data.samples.graphs;
    graphs.labels = {offsets_of(slice(sizes, partition.mine())),
                     read_labels(comm, find_file(input_, "/node-feat.csv"),
                                 {vertices, vertex_file.name()}, data.labels)};

    const std::vector<Index> edge_starts = offsets_of(edge_counts);
    const Partition edge_rows = Partition::of_items(partition, edge_starts);
    const Described edges{edge_rows, edge_file.name()};
    Ragged<Edge> listed{offsets_of(slice(edge_counts, partition.mine())),
                        read_ends(comm, required("/edge.csv"), edges, edge_starts, sizes)};
    const Buffer<Label> labels =
        read_labels(comm, find_file(input_, "/edge-feat.csv"), edges, data.labels);
    for (std::size_t k = 0; k < labels.size(); ++k) listed.values[k].label = labels[k];
    data.labels.merge(comm);
    for (Index i = 0; i < listed.size(); ++i)
      add_simple_edges(listed[i], data.labels, graphs.edges, data.cleanup);
    columns_.deliver(comm, wanted, data);
    return data;
  }

 private:
  [[nodiscard]] InputFile required(std::string_view ending) const {
    const std::optional<InputFile> file = find_file(input_, ending);
    if (!file) refuse("{} lacks raw{}.gz, which an OGB data set needs", input_.name, ending);
    return *file;
  }

  Input input_;
  GraphColumns columns_;
  bool done_ = false;
};

}  // namespace

Format ogb_format() {
  return {
      .name = "ogb",
      .gather = [](const Input& input) { return gather_around(input, kVertexCounts, kOgbEndings); },
      .open = open_as<OgbReader>};
}

}  // namespace gramtile
