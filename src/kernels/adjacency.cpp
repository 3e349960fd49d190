#include "kernels/adjacency.hpp"

namespace gramtile {

Adjacency::Adjacency(const Graph& graph)
    : offsets_(offsets_of(degrees_of(graph))), neighbours_(2 * graph.edges.size()) {
  std::vector<Index> next = offsets_;
  for (const Edge& edge : graph.edges) {
    neighbours_[next[edge.from]++] = {edge.to, edge.label};
    neighbours_[next[edge.to]++] = {edge.from, edge.label};
  }
}

}  // namespace gramtile
