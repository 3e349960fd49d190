// The product of two graphs has a vertex for each pair of vertices with equal labels, and an edge
// for each pair of like edges between those. Its walks are the pairs of walks with equal labels.
#pragma once

#include <limits>

#include "core/packing.hpp"
#include "data/graph.hpp"

namespace gramtile {

/// The weight w(l) of the walks of l edges.
struct WalkWeights {
  static constexpr Index kEndless = std::numeric_limits<Index>::max();

  double decay = 0;
  Index steps = kEndless;
  bool exponential = false;

  /// w(l) / w(l − 1)
  [[nodiscard]] double ratio(Index l) const {
    return exponential ? decay / static_cast<double>(l) : decay;
  }
  [[nodiscard]] bool may_diverge() const { return steps == kEndless && !exponential; }
};

/// A graph arranged to be a factor of products: vertices by label, and arcs by their three labels.
struct Factor {
  struct Class {
    Label label;
    Index size;
  };
  struct Kind {
    std::array<Label, 3> labels;  ///< Of the start, the end and the edge.
    Vertex from_class;
    Vertex to_class;
    Range arcs;
  };
  /// Its ends count within their classes. The arcs of a kind are in order.
  struct Arc {
    Vertex from;
    Vertex to;
  };

  /// Takes its part from the front of `bytes`.
  explicit Factor(Packed& bytes)
      : classes(unpack<Class>(bytes)), kinds(unpack<Kind>(bytes)), arcs(unpack<Arc>(bytes)) {}

  std::span<const Class> classes;
  std::span<const Kind> kinds;
  std::span<const Arc> arcs;
};

void pack_factor(const Graph& graph, Buffer<std::byte>& bytes);

/// Σ w(l) × the walks of l edges in the product. NaN if that diverges.
double product_walks(const Factor& x, const Factor& y, const WalkWeights& weights);

/// The largest eigenvalue of the product's adjacency matrix, or a little more.
double product_radius(const Factor& x, const Factor& y);

}  // namespace gramtile
