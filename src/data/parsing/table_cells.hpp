// The cells of delimited text, and the numbers in them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "data/parsing/record_format.hpp"

namespace gramtile {

/// As a separator, this stands for any run of blanks, and has no quoting.
inline constexpr char kBlanks = ' ';

/// Rows, each of which may run over several lines inside quotes. Leaves out those with no content.
RecordStream table_rows(const InputFile& file, char separator);

/// Unquoted and trimmed. Throws `InvalidSample` for text after a closing quote.
std::vector<std::string> split_cells(std::string_view row, char separator);

/// Which decimal marks a table was seen to use beyond doubt, as in `1,5` or `0.125`.
class NumberStyle {
 public:
  void observe(std::string_view cell);

  /// A number with a decimal comma, grouped digits or a typographic minus, in the plain spelling;
  /// any other cell as it is. Throws `InvalidSample` where the table leaves `1,234` or `1.234` in
  /// doubt.
  [[nodiscard]] std::string respell(const std::string& cell) const;

 private:
  bool commas_ = false;
  bool points_ = false;
};

/// Whether a cell is a number in any of those spellings.
bool is_any_number(const std::string& cell);

}  // namespace gramtile
