#pragma once

#include <cstdint>

#include "store/array.hpp"

namespace gramtile {

/// The sum, modulo 2⁶⁴, of a one-to-one mix of each number with its position. `first` is that of
/// the first of them.
std::uint64_t mixed_sum(const Elements& numbers, Index first);

}  // namespace gramtile
