// One sample as a kernel sees it. These are views, valid only during the call that gets them.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace gramtile {

/// A vertex or edge label that means the same on every rank and in every file: a whole number
/// stands for itself, and anything else for a hash of its canonical text.
using Label = std::int64_t;

/// A vertex's number within its graph, from 0.
using Vertex = std::int32_t;

struct Edge {
  Vertex from;
  Vertex to;
  Label label;

  friend bool operator==(const Edge&, const Edge&) = default;
};

/// A simple, undirected graph.
struct Graph {
  std::span<const Label> labels;       ///< One for each vertex.
  std::span<const Edge> edges;         ///< Each once, with from < to, in order.
  std::span<const double> attributes;  ///< Vertex by vertex; may be empty.

  [[nodiscard]] std::int64_t vertex_count() const { return std::ssize(labels); }
  [[nodiscard]] std::span<const double> attributes_of(std::int64_t vertex) const {
    const std::size_t count = attributes.size() / labels.size();
    return attributes.subspan(static_cast<std::size_t>(vertex) * count, count);
  }
};

/// One of a vector's entries that is not zero.
struct Coordinate {
  std::int64_t index;
  double value;
};

/// The parts that its data set lacks are empty.
struct Sample {
  Graph graph;
  std::span<const Coordinate> vector;  ///< In the order of their indices.
  std::string_view string;             ///< UTF-8.
};

}  // namespace gramtile
