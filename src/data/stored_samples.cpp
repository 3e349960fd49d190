// Each ragged array is stored as its values and the count that each sample has, so ranks write
// their shares without renumbering anything.
#include "data/stored_samples.hpp"

#include "core/errors.hpp"

namespace gramtile {
namespace {

constexpr Index kEdgeFields = 3;

[[noreturn]] void refuse_damaged(const Hdf5File& file, const std::string& array) {
  refuse("{} is damaged: {} does not agree with the other arrays", file.path().string(), array);
}

/// This rank's share of an array in which sample i has counts[i] rows of `width` values.
template <class T>
Ragged<T> read_share(const Hdf5File& file, const std::string& name, std::span<const Index> counts,
                     Range share, Index width) {
  const Index rows = file.shape(name).at(0);
  if (std::ranges::any_of(counts, [&](Index count) { return count < 0 || count > rows; })) {
    refuse_damaged(file, name);
  }
  const std::vector<Index> starts = offsets_of(counts);
  if (starts.back() != rows) refuse_damaged(file, name);
  Ragged<T> ragged{offsets_of(slice(counts, share)),
                   file.read<T>(name, Range{starts[share.begin], starts[share.end]})};
  for (Index& offset : ragged.offsets) offset *= width;
  if (ragged.offsets.back() != std::ssize(ragged.values)) refuse_damaged(file, name);
  return ragged;
}

Ragged<Edge> unpack_edges(const Hdf5File& file, const std::string& name,
                          const Ragged<Index>& fields, const Ragged<Label>& vertices) {
  Ragged<Edge> edges;
  for (Index i = 0; i < fields.size(); ++i) {
    for (auto row = fields[i]; !row.empty(); row = row.subspan(kEdgeFields)) {
      if (row[0] < 0 || row[0] >= row[1] || row[1] >= std::ssize(vertices[i])) {
        refuse_damaged(file, name);
      }
      edges.values.push_back({narrow<Vertex>(row[0]), narrow<Vertex>(row[1]), row[2]});
    }
    edges.end_row();
  }
  return edges;
}

}  // namespace

void write_samples(ResultFile& file, const std::string& group, const Samples& samples,
                   const ReaderOptions& reader) {
  const Graphs& graphs = samples.graphs;
  Buffer<Index> edges;
  edges.reserve(graphs.edges.values.size() * kEdgeFields);
  for (const Edge& edge : graphs.edges.values) {
    edges.insert(edges.end(), {edge.from, edge.to, edge.label});
  }
  const Axis sample{"sample", samples.local_size()};
  const Axis vertex{"vertex", std::ssize(graphs.labels.values)};
  const Axis edge{"edge", std::ssize(graphs.edges.values)};
  file.write_shares({
      {group + "/vertex_counts", {sample}, sizes_of(graphs.labels.offsets)},
      {group + "/vertex_labels", {vertex}, graphs.labels.values},
      {group + "/vertex_attributes",
       {vertex, {"attribute", samples.attribute_count}},
       graphs.attributes.values},
      {group + "/edge_counts", {sample}, sizes_of(graphs.edges.offsets)},
      {group + "/edges", {edge, {"from_to_label", kEdgeFields}}, edges},
  });
  file.edit([&](Hdf5File& hdf5) {
    hdf5.set_attribute(group, "vertex_labels", reader.vertex_labels);
    hdf5.set_attribute(group, "edge_labels", reader.edge_labels);
  });
}

Samples read_samples(const Communicator& comm, const Hdf5File& file, const std::string& group) {
  Samples samples;
  comm.together([&] {
    const Buffer<Index> vertex_counts = file.read<Index>(group + "/vertex_counts");
    const Buffer<Index> edge_counts =
        file.read<Index>(group + "/edge_counts", Range{0, std::ssize(vertex_counts)});
    samples.partition = Partition::even(comm, std::ssize(vertex_counts));
    samples.attribute_count = file.shape(group + "/vertex_attributes", 2)[1];

    const Range mine = samples.partition.mine();
    Graphs& graphs = samples.graphs;
    graphs.labels = read_share<Label>(file, group + "/vertex_labels", vertex_counts, mine, 1);
    graphs.attributes = read_share<double>(file, group + "/vertex_attributes", vertex_counts, mine,
                                           samples.attribute_count);
    const std::string edges = group + "/edges";
    graphs.edges = unpack_edges(
        file, edges, read_share<Index>(file, edges, edge_counts, mine, kEdgeFields), graphs.labels);
  });
  return samples;
}

ReaderOptions read_reader_options(const Hdf5File& file, const std::string& group) {
  return {.vertex_labels = file.text_attribute(group, "vertex_labels"),
          .edge_labels = file.text_attribute(group, "edge_labels")};
}

}  // namespace gramtile
