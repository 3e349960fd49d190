#pragma once

#include <string>

#include "store/hdf5_file.hpp"

namespace gramtile {

/// A self-contained HTML page about a result of any kind.
std::string result_page(const Hdf5File& file);

}  // namespace gramtile
