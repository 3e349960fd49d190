#pragma once

#include <span>
#include <vector>

#include "core/index.hpp"
#include "parallel/communicator.hpp"

namespace gramtile {

/// A sequence cut into one consecutive share for each rank, in rank order.
class Partition {
 public:
  Partition() = default;

  /// Shares of equal length.
  static Partition even(const Communicator& comm, Index size);
  /// Shares of about equal weight. Every rank gives all the weights.
  static Partition balanced(const Communicator& comm, std::span<const Index> weights);
  /// The items of each sample in `samples`, where sample i has those from offsets[i].
  static Partition of_items(const Partition& samples, std::span<const Index> offsets) {
    return {pick(offsets, samples.starts_), samples.rank_};
  }
  /// The shares that the ranks hold now. Collective.
  static Partition as_held(const Communicator& comm, Index local_size);

  [[nodiscard]] Index size() const { return starts_.back(); }
  [[nodiscard]] Range share(int rank) const { return {starts_[rank], starts_[rank + 1]}; }
  [[nodiscard]] Range mine() const { return share(rank_); }
  [[nodiscard]] int owner(Index position) const {
    return static_cast<int>(std::ranges::upper_bound(starts_, position) - starts_.begin()) - 1;
  }

 private:
  Partition(std::vector<Index> starts, int rank) : starts_(std::move(starts)), rank_(rank) {}

  std::vector<Index> starts_{0, 0};
  int rank_ = 0;
};

/// Moves items of `width` values each from their shares in `from` to those in `to`. Collective.
template <class Container>
auto repartition(const Communicator& comm, const Container& values, const Partition& from,
                 const Partition& to, Index width = 1) {
  const Range mine = from.mine();
  std::vector<Index> offsets(comm.size() + 1, mine.size() * width);
  for (int rank = 0; rank < comm.size(); ++rank) {
    offsets[rank] = (std::clamp(to.share(rank).begin, mine.begin, mine.end) - mine.begin) * width;
  }
  return comm.exchange(values, offsets).values;
}

}  // namespace gramtile
