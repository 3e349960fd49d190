#include "data/parsing/vertex_directory.hpp"

#include <limits>

#include "core/errors.hpp"

namespace gramtile {

VertexDirectory::VertexDirectory(const Communicator& comm, const Partition& vertices,
                                 std::span<const Index> graphs, Index graph_count)
    : sizes_(graph_count) {
  std::vector<Run> mine;
  for (Index i = 0; i < std::ssize(graphs); ++i) {
    if (i == 0 || graphs[i] != graphs[i - 1])
      mine.push_back({vertices.mine().begin + i, graphs[i], 0});
  }
  runs_ = comm.concatenate(mine);
  runs_.push_back({vertices.size(), 0, 0});
  for (std::size_t i = 0; i + 1 < runs_.size(); ++i) {
    Index& size = sizes_[runs_[i].graph];
    runs_[i].first_in_graph = size;
    size += runs_[i + 1].first_vertex - runs_[i].first_vertex;
    if (size > std::numeric_limits<Vertex>::max()) {
      refuse("graph {} has more than 2^31 vertices", runs_[i].graph + 1);
    }
  }
}

}  // namespace gramtile
