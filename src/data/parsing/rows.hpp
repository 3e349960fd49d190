// The rows of files that give one property for each vertex, edge or graph, as TU and OGB do.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/index.hpp"

namespace gramtile {

/// A row's values, trimmed and unquoted. They are parted by semicolons or tabs, and may then have
/// decimal commas; else by commas; else, if all are numbers, by blanks.
std::vector<std::string> row_fields(std::string_view row);

/// The same without the empty ones that a last separator leaves.
std::vector<std::string> row_values(std::string_view row);

/// A row as one label: a row of several values in their canonical form, and else as it is.
std::string row_label(std::string_view row);

/// A row of one whole number.
std::optional<Index> row_integer(std::string_view row);

/// A row of two whole numbers.
std::optional<std::array<Index, 2>> row_pair(std::string_view row);

}  // namespace gramtile
