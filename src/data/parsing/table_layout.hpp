#pragma once

#include <string>
#include <vector>

#include "data/parsing/table_cells.hpp"

namespace gramtile {

using Cells = std::vector<std::string>;

/// How a table is laid out, as its first rows show.
struct TableLayout {
  char separator = ',';
  Index first_line = 1;  ///< Of the data.
  Index title_rows = 0;
  bool has_header = false;
  /// The header's; `1`, `2`, ... where there is none, or where a cell of it is empty.
  std::vector<std::string> names;
  std::vector<bool> unnamed;  ///< Whether the header leaves that cell empty.
  /// A `.smi` file: a row is a SMILES and then a name, which may have blanks in it or be absent.
  bool ends_in_name = false;
  std::vector<Cells> sample;  ///< The first rows of data that have the right number of cells.
  NumberStyle numbers;

  /// A row's cells, one for each name. Throws `InvalidSample`, and leaves what it could split.
  void split(std::string_view row, Cells& cells) const;
};

/// `known_names` are those that options give: a row that has one is the header.
TableLayout find_layout(const InputFile& file, std::span<const std::string> known_names);

/// Whether SMILES columns go by this name.
bool is_smiles_name(std::string_view name);

}  // namespace gramtile
