// Each ragged array is stored as its values and the count that each sample has, so ranks write
// their shares without renumbering anything.
#include "data/stored_samples.hpp"

#include <cmath>

#include "core/errors.hpp"

namespace gramtile {
namespace {

constexpr Index kEdgeFields = 3;

[[noreturn]] void refuse_damaged(const Hdf5File& file, const std::string& array) {
  refuse("{} is damaged: {} does not agree with the other arrays", file.path().string(), array);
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
  const Contents& contents = samples.contents;
  Buffer<Index> edges;
  edges.reserve(graphs.edges.values.size() * kEdgeFields);
  for (const Edge& edge : graphs.edges.values)
    edges.insert(edges.end(), {edge.from, edge.to, edge.label});
  Buffer<Index> vector_indices;
  Buffer<double> vector_values;
  for (const auto& [index, value] : samples.vectors.values) {
    vector_indices.push_back(index);
    vector_values.push_back(value);
  }
  const Axis sample{"sample", samples.local_size()};
  const Axis vertex{"vertex", std::ssize(graphs.labels.values)};
  const Axis entry{"entry", std::ssize(vector_values)};
  file.write_shares({
      {group + "/vertex_counts", {sample}, sizes_of(graphs.labels.offsets)},
      {group + "/vertex_labels", {vertex}, graphs.labels.values},
      {group + "/vertex_attributes",
       {vertex, {"attribute", contents.attribute_count}},
       graphs.attributes.values},
      {group + "/edge_counts", {sample}, sizes_of(graphs.edges.offsets)},
      {group + "/edges",
       {{"edge", std::ssize(graphs.edges.values)}, {"from_to_label", kEdgeFields}},
       edges},
      {group + "/vector_counts", {sample}, sizes_of(samples.vectors.offsets)},
      {group + "/vector_indices", {entry}, vector_indices},
      {group + "/vector_values", {entry}, vector_values},
      {group + "/string_counts", {sample}, sizes_of(samples.strings.offsets)},
      {group + "/string_bytes",
       {{"byte", std::ssize(samples.strings.values)}},
       samples.strings.values},
  });
  file.edit([&](Hdf5File& hdf5) {
    for (const Part part : {Part::graph, Part::vector, Part::string}) {
      hdf5.set_attribute(group, part_name(part), contents.has(part) ? 1 : 0);
    }
    if (contents.has(Part::matrix))
      hdf5.set_attribute(group, "matrix_columns", contents.matrix_columns);
    hdf5.set_attribute(group, "dimension", contents.dimension);
    hdf5.set_attribute(group, "vertex_labels", reader.vertex_labels);
    hdf5.set_attribute(group, "edge_labels", reader.edge_labels);
    if (reader.id_column) hdf5.set_attribute(group, "id_column", *reader.id_column);
    if (reader.smiles_column) hdf5.set_attribute(group, "smiles_column", *reader.smiles_column);
    if (reader.string_column) hdf5.set_attribute(group, "string_column", *reader.string_column);
    hdf5.write(group + "/atom_labels", {{"property", std::ssize(reader.atom_labels)}},
               reader.atom_labels);
    hdf5.write(group + "/vector_columns", {{"column", std::ssize(reader.vector_columns)}},
               reader.vector_columns);
  });
}

StoredSamples::StoredSamples(const Hdf5File& file, std::string group)
    : file_(file), group_(std::move(group)), size_(file.shape(group_ + "/vertex_counts", 1)[0]) {
  const auto has = [&](Part part) { return file.integer_attribute(group_, part_name(part)) != 0; };
  contents_ = {has(Part::graph), has(Part::vector), has(Part::string),
               file.shape(group_ + "/vertex_attributes", 2)[1],
               file.integer_attribute(group_, "dimension")};
  if (file.has_attribute(group_, "matrix_columns"))
    contents_.matrix_columns = file.text_attribute(group_, "matrix_columns");
  vertex_starts_ = read_starts("/vertex_counts", "/vertex_labels");
  edge_starts_ = read_starts("/edge_counts", "/edges");
  vector_starts_ = read_starts("/vector_counts", "/vector_values");
  string_starts_ = read_starts("/string_counts", "/string_bytes");
}

std::vector<Index> StoredSamples::read_starts(const std::string& counts_name,
                                              const std::string& array) const {
  const Buffer<Index> counts = file_.read<Index>(group_ + counts_name);
  const Index rows = file_.shape(group_ + array).at(0);
  if (std::ssize(counts) != size_ ||
      std::ranges::any_of(counts, [&](Index count) { return count < 0 || count > rows; }) ||
      std::reduce(counts.begin(), counts.end()) != rows) {
    refuse_damaged(file_, group_ + counts_name);
  }
  return offsets_of(counts);
}

template <class T>
Ragged<T> StoredSamples::read_rows(const std::string& array, std::span<const Index> starts,
                                   Range samples, Index width) const {
  const Range rows{starts[samples.begin], starts[samples.end]};
  Ragged<T> ragged{{}, file_.read<T>(group_ + array, rows)};
  for (const Index start : slice(starts, {samples.begin, samples.end + 1})) {
    ragged.offsets.push_back((start - rows.begin) * width);
  }
  const auto finite = [](T value) { return std::isfinite(static_cast<double>(value)); };
  if (ragged.offsets.back() != std::ssize(ragged.values) ||
      !std::ranges::all_of(ragged.values, finite)) {
    refuse_damaged(file_, group_ + array);
  }
  return ragged;
}

Samples StoredSamples::read(const Communicator& comm, Range range) const {
  Samples samples{.partition = Partition::even(comm, range.size()), .contents = contents_};
  const Range mine = range.piece(comm.rank(), comm.size());
  comm.together([&] {
    Graphs& graphs = samples.graphs;
    graphs.labels = read_rows<Label>("/vertex_labels", vertex_starts_, mine);
    graphs.attributes =
        read_rows<double>("/vertex_attributes", vertex_starts_, mine, contents_.attribute_count);
    graphs.edges =
        unpack_edges(file_, group_ + "/edges",
                     read_rows<Index>("/edges", edge_starts_, mine, kEdgeFields), graphs.labels);
    samples.strings = read_rows<char>("/string_bytes", string_starts_, mine);

    const Ragged<Index> positions = read_rows<Index>("/vector_indices", vector_starts_, mine);
    const Ragged<double> values = read_rows<double>("/vector_values", vector_starts_, mine);
    samples.vectors.offsets = values.offsets;
    for (std::size_t k = 0; k < values.values.size(); ++k) {
      samples.vectors.values.push_back({positions.values[k], values.values[k]});
    }
  });
  return samples;
}

ReaderOptions StoredSamples::reader_options() const {
  const auto optional_text = [&](const std::string& name) -> std::optional<std::string> {
    if (!file_.has_attribute(group_, name)) return std::nullopt;
    return file_.text_attribute(group_, name);
  };
  return {.vertex_labels = file_.text_attribute(group_, "vertex_labels"),
          .edge_labels = file_.text_attribute(group_, "edge_labels"),
          .atom_labels = file_.read_text(group_ + "/atom_labels"),
          .id_column = optional_text("id_column"),
          .smiles_column = optional_text("smiles_column"),
          .string_column = optional_text("string_column"),
          .vector_columns = file_.read_text(group_ + "/vector_columns")};
}

}  // namespace gramtile
