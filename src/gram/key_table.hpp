#pragma once

#include <span>

#include "core/buffer.hpp"
#include "core/index.hpp"
#include "core/key.hpp"

namespace gramtile {

/// The rank that keeps a key. Ranks take ranges of the high half, since a table probes by the low.
inline Index key_owner(const Key& key, int ranks) {
  return static_cast<Index>((key.high >> 32) * ranks >> 32);
}

/// Numbers keys 0, 1, 2, ... as they first appear. Keys are hashes already, so the table probes
/// with their own bits, and it takes them in batches so that cache misses overlap.
class alignas(64) KeyTable {  // threads fill neighbouring tables
 public:
  static constexpr Index kAbsent = -1;

  [[nodiscard]] Index size() const { return std::ssize(keys_); }
  /// In the order of their numbers.
  [[nodiscard]] const Buffer<Key>& keys() const { return keys_; }

  /// For so many more keys.
  void make_room(Index count);
  /// Writes the number of each key, and gives new keys the next ones.
  void insert(std::span<const Key> keys, Index* numbers);
  /// Writes the number of each key, or `kAbsent`.
  void find(std::span<const Key> keys, Index* numbers) const;

 private:
  /// A key's number, under some bits of the key that spare most comparisons with other keys.
  using Slot = std::uint64_t;

  /// Where the key is, or else the empty slot where it would go.
  [[nodiscard]] std::size_t probe(const Key& key) const;
  template <class Visit>
  void probe_all(std::span<const Key> keys, const Visit& visit) const;

  Buffer<Key> keys_;
  Buffer<Slot> slots_ = Buffer<Slot>(1, 0);
};

/// Numbers equal keys alike, in the order of their first appearance.
std::vector<Index> number_alike(std::span<const Key> keys);

}  // namespace gramtile
