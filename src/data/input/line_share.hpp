#pragma once

#include <string>
#include <string_view>

#include "core/buffer.hpp"
#include "core/text.hpp"
#include "data/input/input_file.hpp"
#include "parallel/partition.hpp"

namespace gramtile {

/// A line that is not blank, without the blanks around it.
struct Row {
  std::string_view text;
  Index line;  ///< In the whole file, from 1.
};

/// What a line of nothing but commas or semicolons is.
enum class EmptyCells { blank, row };

/// This rank's share of the lines of a text file. Lines end in LF, CRLF or CR.
class LineShare {
 public:
  /// Each rank reads only its own range of bytes, unless the file is packed or in UTF-16: then each
  /// goes through all of it, and keeps its range. Collective.
  LineShare(const Communicator& comm, const InputFile& file,
            EmptyCells empty_cells = EmptyCells::blank);

  [[nodiscard]] const std::string& name() const { return name_; }
  /// How the rows are shared.
  [[nodiscard]] const Partition& rows() const { return rows_; }

  /// Calls visit(Row) for this rank's rows, in order.
  template <class Visit>
  void for_each_row(const Visit& visit) const {
    for_each_line([&](std::string_view text, Index line) {
      if (is_row(text)) visit(Row{trim(text), line});
    });
  }

  /// Refuses the file because of this row.
  [[noreturn]] void refuse_row(const Row& row, std::string_view cause) const;

 private:
  [[nodiscard]] bool is_row(std::string_view line) const {
    return !std::ranges::all_of(line, [&](char c) {
      return is_blank(c) || (empty_cells_ == EmptyCells::blank && (c == ',' || c == ';'));
    });
  }

  template <class Visit>
  void for_each_line(const Visit& visit) const {
    Index line = first_line_;
    const char* const end = text_.data() + text_.size();
    for (const char* start = text_.data(); start < end; ++line) {
      const char* stop = start;
      while (stop < end && *stop != '\n' && *stop != '\r') ++stop;
      visit(std::string_view(start, stop), line);
      const bool two_bytes = end - stop > 1 && stop[0] == '\r' && stop[1] == '\n';
      start = std::min(stop + (two_bytes ? 1 : 0), end - 1) + 1;
    }
  }

  std::string name_;
  EmptyCells empty_cells_;
  Buffer<char> text_;
  Index first_line_ = 0;
  Partition rows_;
};

}  // namespace gramtile
