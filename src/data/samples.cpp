#include "data/samples.hpp"

#include <fmt/core.h>

#include <set>

#include "core/hash.hpp"

namespace gramtile {
namespace {

std::vector<Label> union_over_ranks(const Communicator& comm, std::set<Label> labels) {
  for (const Label label : comm.concatenate(std::vector(labels.begin(), labels.end()))) {
    labels.insert(label);
  }
  return {labels.begin(), labels.end()};
}

}  // namespace

Samples fetch_samples(const Fetch& fetch, const Samples& samples, Partition partition) {
  const Graphs& graphs = samples.graphs;
  return {
      std::move(partition),
      {fetch.ragged(graphs.labels), fetch.ragged(graphs.edges), fetch.ragged(graphs.attributes)},
      samples.attribute_count};
}

std::string fingerprint(const Communicator& comm, const Samples& samples) {
  Key mine;
  for (Index i = 0; i < samples.local_size(); ++i) {
    const Graph graph = samples.graphs[i];
    const std::array parts{hash_words(samples.partition.mine().begin + i),
                           hash_values(graph.labels), hash_values(graph.edges),
                           hash_values(graph.attributes)};
    mine += hash_bytes(parts.data(), sizeof(parts));
  }
  Key all;
  for (const Key& share : comm.all_gather(mine)) all += share;
  return fmt::format("{:016x}{:016x}", all.high, all.low);
}

std::vector<Label> distinct_vertex_labels(const Communicator& comm, const Samples& samples) {
  const Buffer<Label>& labels = samples.graphs.labels.values;
  return union_over_ranks(comm, {labels.begin(), labels.end()});
}

std::vector<Label> distinct_edge_labels(const Communicator& comm, const Samples& samples) {
  std::set<Label> labels;
  for (const Edge& edge : samples.graphs.edges.values) labels.insert(edge.label);
  return union_over_ranks(comm, std::move(labels));
}

}  // namespace gramtile
