#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

// Inlined, a hash of a few words is a handful of multiplications.
#define XXH_INLINE_ALL
#include <xxhash.h>

#include "core/key.hpp"

namespace gramtile {

inline Key hash_bytes(const void* bytes, std::size_t size) {
  const XXH128_hash_t hash = XXH3_128bits(bytes, size);
  return {hash.low64, hash.high64};
}

inline Key hash_text(std::string_view text) { return hash_bytes(text.data(), text.size()); }

template <class T>
Key hash_values(std::span<T> values) {
  return hash_bytes(values.data(), values.size_bytes());
}

template <class... Words>
[[gnu::flatten]] inline Key hash_words(Words... words) {
  const std::array<std::uint64_t, sizeof...(Words)> all{static_cast<std::uint64_t>(words)...};
  return hash_bytes(all.data(), sizeof(all));
}

inline Key hash_keys(const Key& a, const Key& b) {
  return hash_words(a.low, a.high, b.low, b.high);
}

}  // namespace gramtile
