#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "core/ragged.hpp"
#include "core/table.hpp"
#include "parallel/communicator.hpp"
#include "parallel/partition.hpp"

namespace gramtile {

/// Brings each rank the items that it names, from whichever ranks hold them. One `Fetch` moves any
/// number of arrays over the same items. Everything is collective.
class Fetch {
 public:
  /// `wanted` may differ between ranks, be in any order and repeat itself.
  Fetch(Communicator comm, const Partition& partition, std::span<const Index> wanted);

  /// The wanted items in the order asked, where local item i has the `width` values from i·width.
  template <class Container>
  [[nodiscard]] auto fixed(const Container& local, Index width = 1) const {
    return move_items(
        local,
        [&](Index item) {
          return Range{item * width, (item + 1) * width};
        },
        [&](Index /*place*/) { return width; });
  }

  [[nodiscard]] Table rows(const Table& local) const {
    return {std::ssize(arrivals_), local.columns(), fixed(local.values(), local.columns())};
  }

  template <class T>
  [[nodiscard]] Ragged<T> ragged(const Ragged<T>& local) const {
    Ragged<T> wanted{offsets_of(fixed(sizes_of(local.offsets))), {}};
    wanted.values = move_items(
        local.values, [&](Index item) { return local.range(item); },
        [&](Index place) { return wanted.range(place).size(); });
    return wanted;
  }

 private:
  /// Sends each rank the items that it asked for, in that order.
  template <class Container, class Locate>
  [[nodiscard]] auto send(const Container& local, const Locate& locate) const {
    std::vector<Range> parts(comm_.size());
    if (in_runs_) {
      for (int rank = 0; rank < comm_.size(); ++rank) {
        const std::span<const Index> items = asked_[rank];
        if (!items.empty()) parts[rank] = {locate(items.front()).begin, locate(items.back()).end};
      }
      return comm_.exchange(local, parts).values;
    }
    Index size = 0;
    for (int rank = 0; rank < comm_.size(); ++rank) {
      parts[rank].begin = size;
      for (const Index item : asked_[rank]) size += locate(item).size();
      parts[rank].end = size;
    }
    Buffer<typename Container::value_type> outgoing(size);
    auto* next = outgoing.data();
    for (const Index item : asked_.values)
      next = std::ranges::copy(slice(local, locate(item)), next).out;
    return comm_.exchange(outgoing, parts).values;
  }

  template <class Container, class Locate, class Length>
  [[nodiscard]] Buffer<typename Container::value_type> move_items(const Container& local,
                                                                  const Locate& locate,
                                                                  const Length& length_at) const {
    using Values = Buffer<typename Container::value_type>;
    Values arrived = send(local, locate);
    if (std::ranges::is_sorted(arrivals_)) return arrived;

    std::vector<Index> lengths(arrivals_.size());
    for (Index place = 0; place < std::ssize(lengths); ++place) lengths[place] = length_at(place);
    const std::vector<Index> targets = offsets_of(lengths);
    Values ordered(arrived.size());
    const auto* source = arrived.data();
    for (const Index place : arrivals_) {
      std::copy_n(source, lengths[place], ordered.data() + targets[place]);
      source += lengths[place];
    }
    return ordered;
  }

  Communicator comm_;
  std::vector<Index> arrivals_;  ///< The place in `wanted` of each item, in order of arrival.
  Ragged<Index> asked_;          ///< The local items that each rank wants.
  bool in_runs_ = true;          ///< Each wants consecutive ones, which need no copy.
};

}  // namespace gramtile
