#include "data/graph.hpp"

#include <algorithm>

namespace gramtile {
namespace {

/// Orders by the two ends, and then by direction in the lowest bit.
std::uint64_t listing_order(const Edge& edge) {
  const auto low = static_cast<std::uint64_t>(std::min(edge.from, edge.to));
  const auto high = static_cast<std::uint64_t>(std::max(edge.from, edge.to));
  return low << 32 | high << 1 | (edge.from > edge.to ? 1U : 0U);
}

}  // namespace

std::vector<Index> degrees_of(const Graph& graph) {
  std::vector<Index> degrees(graph.vertex_count());
  for (const Edge& edge : graph.edges) {
    ++degrees[edge.from];
    ++degrees[edge.to];
  }
  return degrees;
}

Table attribute_table(const Graph& graph) {
  const Index n = graph.vertex_count();
  return {n, n > 0 ? std::ssize(graph.attributes) / n : 0,
          Buffer<double>(graph.attributes.begin(), graph.attributes.end())};
}

void add_simple_edges(std::span<Edge> listed, const LabelTable& labels, Ragged<Edge>& edges,
                      EdgeCleanup& cleanup) {
  // Through a lambda, since a function pointer would not be inlined.
  std::ranges::sort(listed, {}, [](const Edge& edge) { return listing_order(edge); });
  for (std::size_t i = 0; i < listed.size();) {
    Edge edge = listed[i];
    if (edge.from == edge.to) {
      ++cleanup.loops;
      ++i;
      continue;
    }
    bool conflict = false;
    const std::uint64_t ends = listing_order(edge) >> 1;
    for (++i; i < listed.size() && listing_order(listed[i]) >> 1 == ends; ++i) {
      if (listed[i].from == listed[i - 1].from) ++cleanup.repeats;
      if (listed[i].label == edge.label) continue;
      conflict = true;
      if (labels.less(listed[i].label, edge.label)) edge.label = listed[i].label;
    }
    if (conflict) ++cleanup.conflicts;
    if (edge.from > edge.to) std::swap(edge.from, edge.to);
    edges.values.push_back(edge);
  }
  edges.end_row();
}

}  // namespace gramtile
