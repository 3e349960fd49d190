#pragma once

#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "data/dataset.hpp"

namespace gramtile {

struct TestGraph {
  std::vector<Label> labels;
  std::map<std::pair<Vertex, Vertex>, Label> edges;  ///< The smaller end first.
};

/// Of up to 12 vertices and few labels, so that they share features. Some are empty, some have
/// isolated vertices, and some are copies of others.
std::vector<TestGraph> random_graphs(Index count, std::uint64_t seed);

/// The same graph with its vertices in another order.
TestGraph renumbered(const TestGraph& graph, std::uint64_t seed);

/// This rank's share of them.
Dataset share_of(const Communicator& comm, const std::vector<TestGraph>& graphs);

}  // namespace gramtile
