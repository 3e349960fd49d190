#pragma once

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <numeric>
#include <span>
#include <stdexcept>
#include <utility>
#include <vector>

namespace gramtile {

/// Every count and position: n² passes 32 bits at 46,341 samples.
using Index = std::int64_t;

/// The positions begin, begin + 1, ..., end - 1.
struct Range {
  Index begin = 0;
  Index end = 0;

  [[nodiscard]] Index size() const { return end - begin; }
  [[nodiscard]] bool empty() const { return end <= begin; }
  [[nodiscard]] bool contains(Index position) const { return begin <= position && position < end; }
  [[nodiscard]] Range shifted(Index by) const { return {begin + by, end + by}; }

  /// The at most `length` positions from `first` on.
  [[nodiscard]] Range window(Index first, Index length) const {
    return {std::min(first, end), std::min(first + length, end)};
  }
  /// One of `parts` consecutive pieces whose sizes differ by at most one.
  [[nodiscard]] Range piece(Index part, Index parts) const {
    const auto start = [&](Index i) {
      return begin + i * (size() / parts) + std::min(i, size() % parts);
    };
    return {start(part), start(part + 1)};
  }
  friend bool operator==(const Range&, const Range&) = default;
};

constexpr Index ceil_div(Index value, Index divisor) {
  return value / divisor + (value % divisor > 0 ? 1 : 0);
}

/// A cast that is checked in release builds too. Callers refuse what users can make too large, so
/// failing here is a fault of the program.
template <class To, class From>
To narrow(From value) {
  if (!std::in_range<To>(value)) throw std::overflow_error("a size does not fit its integer type");
  return static_cast<To>(value);
}

template <class Container>
auto slice(Container& values, Range range) {
  return std::span(std::data(values) + range.begin, static_cast<std::size_t>(range.size()));
}

inline std::vector<Index> indices(Range range) {
  std::vector<Index> all(range.size());
  std::iota(all.begin(), all.end(), range.begin);
  return all;
}

/// So many of the positions below `size`, from 0 on.
inline std::vector<Index> evenly_spaced(Index count, Index size) {
  std::vector<Index> positions = indices({0, count});
  for (Index& position : positions) position = position * size / count;
  return positions;
}

/// Where each of the consecutive pieces of these sizes starts, and then where the last one ends.
inline std::vector<Index> offsets_of(std::span<const Index> sizes) {
  std::vector<Index> offsets(sizes.size() + 1);
  std::partial_sum(sizes.begin(), sizes.end(), offsets.begin() + 1);
  return offsets;
}

/// The inverse of `offsets_of`.
inline std::vector<Index> sizes_of(std::span<const Index> offsets) {
  std::vector<Index> sizes(offsets.size() - 1);
  for (std::size_t i = 0; i < sizes.size(); ++i) sizes[i] = offsets[i + 1] - offsets[i];
  return sizes;
}

/// values[positions[0]], values[positions[1]], ...
template <class Container>
auto pick(const Container& values, std::span<const Index> positions) {
  std::vector<typename Container::value_type> picked;
  picked.reserve(positions.size());
  for (const Index position : positions) picked.push_back(values[position]);
  return picked;
}

}  // namespace gramtile
