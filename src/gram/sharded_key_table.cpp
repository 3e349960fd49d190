#include "gram/sharded_key_table.hpp"

#include <array>

#include "core/threads.hpp"

namespace gramtile {

// By bits that choose neither a key's rank nor its slot.
Index ShardedKeyTable::shard_of(const Key& key) const {
  return static_cast<Index>((key.high & 0xffffffff) * shards_.size() >> 32);
}

/// Calls number(shard, keys, numbers) with batches of each shard's keys, on that shard's thread.
template <class Number>
void ShardedKeyTable::number_by_shard(std::span<const Key> keys, Index* numbers,
                                      const Number& number) const {
  if (shards_.size() == 1) return number(0, keys, numbers);
  parallel_for(std::ssize(shards_), [&](Index shard, int /*thread*/) {
    constexpr Index kBatch = 1024;
    std::array<Key, kBatch> own;
    std::array<Index, kBatch> places;
    std::array<Index, kBatch> found;
    // Each starts elsewhere, or they would all write to the same cache lines at the same time.
    const Index start = Range{0, std::ssize(keys)}.piece(shard, std::ssize(shards_)).begin;
    for (const Range run : {Range{start, std::ssize(keys)}, Range{0, start}}) {
      for (Index i = run.begin; i < run.end;) {
        Index count = 0;
        for (; i < run.end && count < kBatch; ++i) {
          own[count] = keys[i];
          places[count] = i;
          count += shard_of(keys[i]) == shard ? 1 : 0;
        }
        number(shard, slice(own, {0, count}), found.data());
        for (Index k = 0; k < count; ++k) numbers[places[k]] = found[k];
      }
    }
  });
}

void ShardedKeyTable::number_across_shards(std::span<const Key> keys, Index* numbers) const {
  if (shards_.size() == 1) return;
  parallel_for(std::ssize(shards_), [&](Index part, int /*thread*/) {
    const Range run = Range{0, std::ssize(keys)}.piece(part, std::ssize(shards_));
    for (Index i = run.begin; i < run.end; ++i)
      numbers[i] += numbers[i] == KeyTable::kAbsent ? 0 : firsts_[shard_of(keys[i])];
  });
}

ShardedKeyTable::ShardedKeyTable(std::span<const Key> keys, Index* numbers, int shards)
    : shards_(shards) {
  // A little over its share, since growing would cost a second pass.
  const Index room = std::ssize(keys) / shards + (shards > 1 ? std::ssize(keys) / shards / 64 : 0);
  number_by_shard(keys, numbers, [&](Index shard, std::span<const Key> some, Index* found) {
    if (shards_[shard].size() == 0) shards_[shard].make_room(room);
    shards_[shard].insert(some, found);
  });
  for (const KeyTable& shard : shards_) firsts_.push_back(size() + shard.size());
  number_across_shards(keys, numbers);
}

Buffer<Key> ShardedKeyTable::keys() const {
  Buffer<Key> all;
  for (const KeyTable& shard : shards_)
    all.insert(all.end(), shard.keys().begin(), shard.keys().end());
  return all;
}

void ShardedKeyTable::find(std::span<const Key> keys, Index* numbers) const {
  number_by_shard(keys, numbers, [&](Index shard, std::span<const Key> some, Index* found) {
    shards_[shard].find(some, found);
  });
  number_across_shards(keys, numbers);
}

}  // namespace gramtile
