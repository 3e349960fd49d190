#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>

#include "core/hash.hpp"
#include "core/index.hpp"

namespace gramtile {

/// Counter-based random numbers. A draw depends on the seed, the stream and its place in the stream
/// alone, so it is the same on any number of ranks and with any standard library.
class Random {
 public:
  Random(std::uint64_t seed, Index stream) : seed_(seed), stream_(stream) {}

  std::uint64_t bits() { return hash_words(seed_, stream_, drawn_++).low; }
  /// In [0, 1).
  double uniform() { return static_cast<double>(bits() >> 11) * 0x1p-53; }
  /// In [0, bound).
  Index below(Index bound) { return static_cast<Index>(uniform() * static_cast<double>(bound)); }
  bool chance(double probability) { return uniform() < probability; }
  /// With mean 0 and variance 1.
  double normal() {
    const double radius = std::sqrt(-2 * std::log(1 - uniform()));
    return radius * std::cos(2 * std::numbers::pi * uniform());
  }

 private:
  std::uint64_t seed_;
  Index stream_;
  Index drawn_ = 0;
};

}  // namespace gramtile
