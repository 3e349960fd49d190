#pragma once

#include <string_view>

namespace gramtile {

/// The release, as MAJOR.MINOR.PATCH.
std::string_view version();

}  // namespace gramtile
