#pragma once

#include <cstdint>
#include <span>

#include "core/ragged.hpp"
#include "data/labels.hpp"

namespace gramtile {

/// A vertex's number within its graph.
using Vertex = std::int32_t;

struct Edge {
  Vertex from;
  Vertex to;
  Label label;

  friend bool operator==(const Edge&, const Edge&) = default;
};

/// A view of one simple, undirected graph.
struct Graph {
  std::span<const Label> labels;       ///< One for each vertex.
  std::span<const Edge> edges;         ///< Each once, with from < to, in order.
  std::span<const double> attributes;  ///< Vertex by vertex; may be empty.

  [[nodiscard]] Index vertex_count() const { return std::ssize(labels); }
};

struct Graphs {
  Ragged<Label> labels;
  Ragged<Edge> edges;
  Ragged<double> attributes;

  Graph operator[](Index i) const { return {labels[i], edges[i], attributes[i]}; }
};

/// What making graphs simple took out.
struct EdgeCleanup {
  Index loops = 0;
  Index repeats = 0;    ///< Listed again in the same direction.
  Index conflicts = 0;  ///< Edges that were listed with different labels.
};

/// Adds one graph's edges as a file lists them: in any order and direction, with repeats and loops.
/// An edge that has several labels takes the smallest. Reorders `listed`.
void add_simple_edges(std::span<Edge> listed, const LabelTable& labels, Ragged<Edge>& edges,
                      EdgeCleanup& cleanup);

}  // namespace gramtile
