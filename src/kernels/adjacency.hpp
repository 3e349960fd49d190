#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "data/graph.hpp"

namespace gramtile {

/// Each vertex's neighbours, in order.
class Adjacency {
 public:
  struct Neighbour {
    Vertex vertex;
    Label edge_label;
  };

  explicit Adjacency(const Graph& graph);

  [[nodiscard]] Index size() const { return std::ssize(offsets_) - 1; }
  std::span<const Neighbour> operator[](Index vertex) const {
    return slice(neighbours_, {offsets_[vertex], offsets_[vertex + 1]});
  }
  /// Null if there is no such edge.
  [[nodiscard]] const Neighbour* find(Vertex from, Vertex to) const {
    const std::span<const Neighbour> around = (*this)[from];
    const auto found = std::ranges::lower_bound(around, to, {}, &Neighbour::vertex);
    return found != around.end() && found->vertex == to ? &*found : nullptr;
  }
  /// The same question, with no branch on the answer where a vertex has few neighbours.
  [[nodiscard]] bool joins(Vertex from, Vertex to) const {
    const std::span<const Neighbour> around = (*this)[from];
    return around.size() > 16 ? find(from, to) != nullptr
                              : std::ranges::count(around, to, &Neighbour::vertex) > 0;
  }

 private:
  std::vector<Index> offsets_;
  std::vector<Neighbour> neighbours_;
};

/// Vertices grouped by their labels or colours.
template <class Colour>
struct VertexClasses {
  explicit VertexClasses(std::span<const Colour> of_vertices)
      : order(indices({0, std::ssize(of_vertices)})), class_of(order.size()) {
    std::ranges::sort(order, {}, [&](Index v) { return std::pair(of_vertices[v], v); });
    for (const Index v : order) {
      if (colours.empty() || colours.back() != of_vertices[v]) colours.push_back(of_vertices[v]);
      class_of[v] = static_cast<Vertex>(colours.size() - 1);
    }
  }

  std::vector<Index> order;  ///< The vertices, class by class.
  std::vector<Vertex> class_of;
  std::vector<Colour> colours;  ///< Of each class, in order.
};

}  // namespace gramtile
