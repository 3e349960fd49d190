// Colours that readers with any common colour blindness can tell apart.
#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "core/table.hpp"

namespace gramtile {

/// The same ones come again after this many classes, as hollow marks.
inline constexpr Index kClassColours = 7;

/// From the palette of Okabe and Ito.
std::string class_colour(Index number);

/// From dark blue at 0 to yellow at 1, through the colours of viridis, which grow steadily lighter.
std::array<std::uint8_t, 3> ramp(double share);
std::string ramp_colour(double share);

/// A `data:` address of a PNG with a pixel for each of these shares, from 0 to 1.
std::string image_address(const Table& shares, bool grey = false);

}  // namespace gramtile
