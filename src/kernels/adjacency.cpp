#include "kernels/adjacency.hpp"

namespace gramtile {

std::vector<Index> degrees_of(const Graph& graph) {
  std::vector<Index> degrees(graph.vertex_count());
  for (const Edge& edge : graph.edges) {
    ++degrees[edge.from];
    ++degrees[edge.to];
  }
  return degrees;
}

Adjacency::Adjacency(const Graph& graph)
    : offsets_(offsets_of(degrees_of(graph))), neighbours_(2 * graph.edges.size()) {
  std::vector<Index> next = offsets_;
  for (const Edge& edge : graph.edges) {
    neighbours_[next[edge.from]++] = {edge.to, edge.label};
    neighbours_[next[edge.to]++] = {edge.from, edge.label};
  }
}

}  // namespace gramtile
