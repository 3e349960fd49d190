#pragma once

#include <string>
#include <string_view>

#include "data/input/byte_stream.hpp"

namespace gramtile {

inline constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

/// Whether text that starts so is in UTF-16 or UTF-32, with a byte-order mark or without.
bool is_wide_text(std::string_view start);

/// The same text in UTF-8 if it is in one of those, and otherwise as it is.
ByteStream narrowed(ByteStream stream, const std::string& name);

bool is_utf8(std::string_view text);

/// With ASCII for the typographic minus, no-break spaces and full-width digits that numbers pick
/// up.
std::string plain_digits(std::string text);

/// Reads text that is not valid UTF-8 as Windows-1252, and leaves any other alone.
void repair_utf8(std::string& text);

}  // namespace gramtile
