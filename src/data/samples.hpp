#pragma once

#include <span>
#include <string>

#include "data/graph.hpp"
#include "parallel/fetch.hpp"
#include "parallel/partition.hpp"

namespace gramtile {

/// This rank's share of what kernels see of a data set. Index 0 is the first sample of the share.
struct Samples {
  Partition partition;
  Graphs graphs;
  Index attribute_count = 0;  ///< For each vertex.

  [[nodiscard]] Index size() const { return partition.size(); }
  [[nodiscard]] Index local_size() const { return partition.mine().size(); }
};

/// The samples that `fetch` brings, which are this rank's share of `partition`. Collective.
Samples fetch_samples(const Fetch& fetch, const Samples& samples, Partition partition);

/// A hash of the samples and their order, as 32 hexadecimal digits. Collective.
std::string fingerprint(const Communicator& comm, const Samples& samples);

/// All labels that vertices have, or edges, in order. Collective.
std::vector<Label> distinct_vertex_labels(const Communicator& comm, const Samples& samples);
std::vector<Label> distinct_edge_labels(const Communicator& comm, const Samples& samples);

}  // namespace gramtile
