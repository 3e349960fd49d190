#pragma once

#include <vector>

#include "gram/key_table.hpp"

namespace gramtile {

/// A `KeyTable` in shards, so that a thread for each can fill it at once.
class ShardedKeyTable {
 public:
  ShardedKeyTable() : ShardedKeyTable({}, nullptr, 1) {}
  /// Writes the number of each key. With one shard, they are in the order of first appearance.
  ShardedKeyTable(std::span<const Key> keys, Index* numbers, int shards);

  [[nodiscard]] Index size() const { return firsts_.back(); }
  /// In the order of their numbers.
  [[nodiscard]] Buffer<Key> keys() const;

  /// Writes the number of each key, or `KeyTable::kAbsent`.
  void find(std::span<const Key> keys, Index* numbers) const;

 private:
  [[nodiscard]] Index shard_of(const Key& key) const;
  template <class Number>
  void number_by_shard(std::span<const Key> keys, Index* numbers, const Number& number) const;
  void number_across_shards(std::span<const Key> keys, Index* numbers) const;

  std::vector<KeyTable> shards_;
  std::vector<Index> firsts_{0};  ///< The first number of each shard, and the size.
};

}  // namespace gramtile
