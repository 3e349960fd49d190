#pragma once

#include <span>

#include "gram/sharded_key_table.hpp"
#include "parallel/communicator.hpp"

namespace gramtile {

/// The features of a training set, numbered from 0. Each key is kept by one rank, which its own
/// bits choose, so no rank holds them all. Everything but the accessors is collective.
class Vocabulary {
 public:
  /// Takes in the keys that the ranks give, once, and returns the number of each.
  Buffer<Index> learn(const Communicator& comm, std::span<const Key> keys);
  /// The same, with numbers in the order of the keys, and so the same on any number of ranks.
  Buffer<Index> learn_in_order(const Communicator& comm, std::span<const Key> keys);
  /// The number of each key, or `KeyTable::kAbsent`.
  [[nodiscard]] Buffer<Index> look_up(const Communicator& comm, std::span<const Key> keys) const;

  [[nodiscard]] Index size() const { return size_; }
  /// This rank's, in the order of their numbers.
  [[nodiscard]] Buffer<Key> owned_keys() const { return owned_.keys(); }

 private:
  ShardedKeyTable owned_;
  Index first_owned_ = 0;
  Index size_ = 0;
};

}  // namespace gramtile
