#pragma once

#include <array>
#include <span>
#include <string>

#include "core/key.hpp"
#include "data/graph.hpp"
#include "parallel/partition.hpp"

namespace gramtile {

/// One of a vector's entries that is not zero.
struct Coordinate {
  Index index;
  double value;
};

/// A view of one sample. The parts that its data set lacks are empty.
struct Sample {
  Graph graph;
  std::span<const Coordinate> vector;  ///< In the order of their indices.
  std::string_view string;             ///< UTF-8.
};

enum class Part { graph, vector, string };
inline constexpr std::array kParts{Part::graph, Part::vector, Part::string};

/// What all samples of a data set have.
struct Contents {
  bool graphs = false;
  bool vectors = false;
  bool strings = false;
  Index attribute_count = 0;  ///< For each vertex.
  Index dimension = 0;        ///< Of the vectors; 0 if they are sparse, and have no fixed length.

  [[nodiscard]] bool has(Part part) const {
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

/// `graphs`, `vectors` or `strings`.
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
