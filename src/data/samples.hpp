#pragma once

#include <array>
#include <memory>
#include <span>
#include <string>

#include "core/key.hpp"
#include "data/graph.hpp"
#include "parallel/partition.hpp"

namespace gramtile {

class StoredMatrix;

/// A sample of a precomputed kernel is a row of a `matrix`. Its vector has one coordinate, with the
/// row's number and the sample's own k(x,x).
enum class Part { graph, vector, string, matrix };
inline constexpr std::array kParts{Part::graph, Part::vector, Part::string, Part::matrix};

/// What all samples of a data set have.
struct Contents {
  bool graphs = false;
  bool vectors = false;
  bool strings = false;
  Index attribute_count = 0;  ///< For each vertex.
  Index dimension = 0;        ///< Of the vectors; 0 if they are sparse, and have no fixed length.
  /// For a precomputed kernel: what its columns are, and the file unless they come from a model.
  std::string matrix_columns;
  std::shared_ptr<const StoredMatrix> matrix;

  [[nodiscard]] bool has(Part part) const {
    if (part == Part::matrix) return !matrix_columns.empty();
    if (part == Part::graph) return graphs;
    return part == Part::vector ? vectors : strings;
  }
};

/// This rank's share of what kernels see of a data set. Index 0 is the first sample of the share.
struct Samples {
  Partition partition;
  Contents contents;
  Graphs graphs;
  Ragged<Coordinate> vectors;
  Texts strings;

  [[nodiscard]] Index size() const { return partition.size(); }
  [[nodiscard]] Index local_size() const { return partition.mine().size(); }
  Sample operator[](Index i) const { return {graphs[i], vectors[i], text_at(strings, i)}; }
};

/// Calls visit(array of a, the same array of b) for each array that has a row for each sample.
template <class A, class B, class Visit>
void zip_samples(A& a, B& b, const Visit& visit) {
  visit(a.graphs.labels, b.graphs.labels);
  visit(a.graphs.edges, b.graphs.edges);
  visit(a.graphs.attributes, b.graphs.attributes);
  visit(a.vectors, b.vectors);
  visit(a.strings, b.strings);
}

/// Such as `graphs`.
std::string part_name(Part part);

/// A hash of samples and their order, which takes them batch by batch.
class Fingerprint {
 public:
  /// Collective.
  void add(const Communicator& comm, const Samples& samples);
  /// 32 hexadecimal digits.
  [[nodiscard]] std::string text() const;

 private:
  Key sum_;
  Index count_ = 0;
};

/// The same for one batch. Collective.
std::string fingerprint(const Communicator& comm, const Samples& samples);

/// All labels that vertices have, or edges, in order. Collective.
std::vector<Label> distinct_vertex_labels(const Communicator& comm, const Samples& samples);
std::vector<Label> distinct_edge_labels(const Communicator& comm, const Samples& samples);

}  // namespace gramtile
