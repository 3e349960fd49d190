// Several arrays of any plain types as one run of bytes, which ranks can exchange.
#pragma once

#include <cstddef>
#include <cstring>
#include <span>

#include "core/buffer.hpp"
#include "core/index.hpp"

namespace gramtile {

using Packed = std::span<const std::byte>;

/// Appends an array to `bytes`, whose size stays a multiple of 8.
template <class Container>
void pack(Buffer<std::byte>& bytes, const Container& values) {
  const Index count = std::ssize(values);
  const std::size_t size = values.size() * sizeof(typename Container::value_type);
  const std::size_t start = bytes.size();
  bytes.resize(start + sizeof(count) + (size + 7) / 8 * 8, std::byte{0});
  std::memcpy(&bytes[start], &count, sizeof(count));
  if (size > 0) std::memcpy(&bytes[start + sizeof(count)], values.data(), size);
}

/// The first array in `bytes`, which is left with the others.
template <class T>
std::span<const T> unpack(Packed& bytes) {
  Index count = 0;
  std::memcpy(&count, bytes.data(), sizeof(count));
  const std::span values(reinterpret_cast<const T*>(bytes.data() + sizeof(count)), count);
  bytes = bytes.subspan(sizeof(count) + (values.size_bytes() + 7) / 8 * 8);
  return values;
}

}  // namespace gramtile
