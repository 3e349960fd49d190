#include "parallel/partition.hpp"

namespace gramtile {

Partition Partition::even(const Communicator& comm, Index size) {
  std::vector<Index> starts(comm.size() + 1, size);
  for (int rank = 0; rank < comm.size(); ++rank) {
    starts[rank] = Range{0, size}.piece(rank, comm.size()).begin;
  }
  return {std::move(starts), comm.rank()};
}

Partition Partition::balanced(const Communicator& comm, std::span<const Index> weights) {
  const std::vector<Index> before = offsets_of(weights);
  std::vector<Index> starts(comm.size() + 1, std::ssize(weights));
  for (int rank = 0; rank < comm.size(); ++rank) {
    const Index weight = Range{0, before.back()}.piece(rank, comm.size()).begin;
    starts[rank] = std::ranges::lower_bound(before, weight) - before.begin();
  }
  return {std::move(starts), comm.rank()};
}

Partition Partition::as_held(const Communicator& comm, Index local_size) {
  return {offsets_of(comm.all_gather(local_size)), comm.rank()};
}

}  // namespace gramtile
