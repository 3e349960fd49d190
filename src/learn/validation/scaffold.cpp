#include "learn/validation/scaffold.hpp"

#include <vector>

#include "kernels/colours.hpp"

namespace gramtile {
namespace {

/// What is left when leaves are taken off for as long as there are any.
std::vector<bool> ring_framework(const Graph& graph) {
  std::vector<Index> degrees = degrees_of(graph);
  // The exclusive or of a vertex's neighbours names the last one that it has left.
  std::vector<Vertex> neighbours(graph.labels.size());
  for (const Edge& edge : graph.edges) {
    neighbours[edge.from] ^= edge.to;
    neighbours[edge.to] ^= edge.from;
  }
  for (Vertex start = 0; start < graph.vertex_count(); ++start) {
    for (Vertex leaf = start; degrees[leaf] == 1; leaf = neighbours[leaf]) {
      degrees[leaf] = 0;
      --degrees[neighbours[leaf]];
      neighbours[neighbours[leaf]] ^= leaf;
    }
  }
  return {degrees.begin(), degrees.end()};
}

}  // namespace

Key scaffold_key(const Graph& graph, bool is_molecule) {
  constexpr Label kDoubleBond = 2;
  constexpr Label kElementAndCharge = 0xFFFF;  // hydrogens change with the side chains
  const std::vector<bool> framework = ring_framework(graph);
  std::vector<bool> kept = framework;
  for (const Edge& edge : graph.edges) {
    if (is_molecule && edge.label == kDoubleBond && framework[edge.from] != framework[edge.to])
      kept[edge.from] = kept[edge.to] = true;
  }
  std::vector<Vertex> numbers;
  std::vector<Label> labels;
  for (Vertex v = 0; v < graph.vertex_count(); ++v) {
    numbers.push_back(static_cast<Vertex>(labels.size()));
    if (kept[v])
      labels.push_back(is_molecule ? graph.labels[v] & kElementAndCharge : graph.labels[v]);
  }
  std::vector<Edge> edges;
  for (const Edge& edge : graph.edges) {
    if (kept[edge.from] && kept[edge.to])
      edges.push_back({numbers[edge.from], numbers[edge.to], edge.label});
  }
  return stable_colouring({labels, edges, {}});
}

}  // namespace gramtile
