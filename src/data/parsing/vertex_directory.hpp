#pragma once

#include <span>
#include <vector>

#include "data/graph.hpp"
#include "parallel/partition.hpp"

namespace gramtile {

/// Tells, on every rank, which graph a vertex of the whole file belongs to. It stores runs of
/// consecutive vertices, so it has one entry for each graph unless graphs are interleaved.
class VertexDirectory {
 public:
  struct Place {
    Index graph;
    Vertex vertex;
  };

  /// `graphs` has the graph of each vertex in this rank's share of `vertices`. Collective.
  VertexDirectory(const Communicator& comm, const Partition& vertices,
                  std::span<const Index> graphs, Index graph_count);

  [[nodiscard]] Index vertex_count() const { return runs_.back().first_vertex; }
  [[nodiscard]] const std::vector<Index>& graph_sizes() const { return sizes_; }

  /// Quick when successive calls stay within a graph, as files do. Not for several threads.
  Place find(Index vertex) {
    if (vertex < runs_[recent_].first_vertex || vertex >= runs_[recent_ + 1].first_vertex) {
      recent_ = std::ranges::upper_bound(runs_, vertex, {}, &Run::first_vertex) - runs_.begin() - 1;
    }
    const Run& run = runs_[recent_];
    return {run.graph, static_cast<Vertex>(run.first_in_graph + vertex - run.first_vertex)};
  }

 private:
  struct Run {
    Index first_vertex;
    Index graph;
    Index first_in_graph;
  };

  Buffer<Run> runs_;  ///< Ends with an empty run after the last vertex.
  std::vector<Index> sizes_;
  Index recent_ = 0;
};

}  // namespace gramtile
