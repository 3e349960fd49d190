#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>

namespace gramtile {

/// A 128-bit hash of some content. Among 10¹² distinct contents, the chance that any two share a
/// key is about 10⁻¹⁵.
struct Key {
  std::uint64_t low = 0;
  std::uint64_t high = 0;

  /// Addition modulo 2¹²⁸. A sum of keys is the key of their multiset, in whatever order.
  Key& operator+=(const Key& other) {
    low += other.low;
    high += other.high + (low < other.low ? 1 : 0);
    return *this;
  }
  // NOLINTNEXTLINE(modernize-use-nullptr): it mistakes the 0 that the compiler compares with
  friend auto operator<=>(const Key&, const Key&) = default;
};

struct KeyHash {
  std::size_t operator()(const Key& key) const noexcept { return key.low; }
};

}  // namespace gramtile
