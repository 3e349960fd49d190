#pragma once

#include <vector>

#include "parallel/communicator.hpp"

namespace gramtile {

/// Sends each of a rank's items to a rank of its choice. Items arrive in the order of their
/// senders, and from each sender in their own order.
class Routing {
 public:
  /// Item i, for i below `count`, goes to rank `destination(i)`.
  template <class Destination>
  Routing(int ranks, Index count, const Destination& destination) : slots_(count) {
    std::vector<Index> counts(ranks);
    for (Index item = 0; item < count; ++item) {
      slots_[item] = destination(item);
      ++counts[slots_[item]];
    }
    offsets_ = offsets_of(counts);
    std::vector<Index> next = offsets_;
    for (Index& slot : slots_) slot = next[slot]++;
  }

  /// The item's place among all that this rank sends, and so among the replies that it gets.
  [[nodiscard]] Index slot(Index item) const { return slots_[item]; }

  /// Sends `width` values for each item. Collective.
  template <class Container>
  [[nodiscard]] auto send(const Communicator& comm, const Container& values,
                          Index width = 1) const {
    Buffer<typename Container::value_type> outgoing(values.size());
    for (Index item = 0; item < std::ssize(slots_); ++item) {
      for (Index k = 0; k < width; ++k)
        outgoing[slots_[item] * width + k] = values[item * width + k];
    }
    std::vector<Index> offsets = offsets_;
    for (Index& offset : offsets) offset *= width;
    return comm.exchange(outgoing, offsets);
  }

 private:
  Buffer<Index> slots_;
  std::vector<Index> offsets_;
};

}  // namespace gramtile
