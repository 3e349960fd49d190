#include "gramtile/core/version.hpp"

namespace gramtile {

std::string_view version() { return GRAMTILE_VERSION; }

}  // namespace gramtile
