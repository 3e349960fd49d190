#include "support/graphs.hpp"

#include "core/random.hpp"

namespace gramtile {

std::vector<TestGraph> random_graphs(Index count, std::uint64_t seed) {
  std::vector<TestGraph> graphs(count);
  for (Index i = 0; i < count; ++i) {
    Random random(seed, i);
    if (i % 9 == 8) {
      graphs[i] = graphs[random.below(i)];
      continue;
    }
    const auto size = static_cast<Vertex>(i % 11 == 3 ? 0 : 1 + random.below(12));
    for (Vertex v = 0; v < size; ++v) {
      graphs[i].labels.push_back(random.below(3) - 1);
      for (Vertex u = 0; u < v; ++u) {
        if (random.chance(1.2 / v)) graphs[i].edges[{u, v}] = random.below(2);
      }
    }
  }
  return graphs;
}

TestGraph renumbered(const TestGraph& graph, std::uint64_t seed) {
  std::vector<Index> places = indices({0, std::ssize(graph.labels)});
  std::ranges::sort(places, {}, [&](Index v) { return Random(seed, v).bits(); });
  TestGraph moved{graph.labels, {}};
  for (Index v = 0; v < std::ssize(places); ++v) moved.labels[places[v]] = graph.labels[v];
  for (const auto& [ends, label] : graph.edges) {
    const auto from = static_cast<Vertex>(places[ends.first]);
    const auto to = static_cast<Vertex>(places[ends.second]);
    moved.edges[std::minmax(from, to)] = label;
  }
  return moved;
}

Dataset share_of(const Communicator& comm, const std::vector<TestGraph>& graphs) {
  Dataset data;
  data.samples.partition = Partition::even(comm, std::ssize(graphs));
  Graphs& share = data.samples.graphs;
  for (const Index i : indices(data.samples.partition.mine())) {
    share.labels.add_row(graphs[i].labels);
    for (const auto& [ends, label] : graphs[i].edges) {
      share.edges.values.push_back({ends.first, ends.second, label});
    }
    share.edges.end_row();
  }
  data.samples.contents.graphs = true;
  data.fill_defaults();
  return data;
}

}  // namespace gramtile
