#pragma once

#include <string>
#include <string_view>

#include "core/buffer.hpp"
#include "core/file.hpp"
#include "core/text.hpp"
#include "parallel/partition.hpp"

namespace gramtile {

/// A line that is not blank, without the blanks around it.
struct Row {
  std::string_view text;
  Index line;  ///< In the whole file, from 1.
};

/// This rank's share of the lines of a text file. Lines end in LF, CRLF or CR.
class LineShare {
 public:
  /// Each rank reads only its own range of bytes. Collective.
  LineShare(const Communicator& comm, const Path& path);

  [[nodiscard]] const std::string& name() const { return name_; }
  /// How the rows are shared.
  [[nodiscard]] const Partition& rows() const { return rows_; }

  /// Calls visit(Row) for this rank's rows in order, and returns the number of the next line.
  template <class Visit>
  Index for_each_row(const Visit& visit) const {
    Index line = first_line_;
    const char* const end = text_.data() + text_.size();
    for (const char* start = text_.data(); start < end; ++line) {
      const char* stop = start;
      while (stop < end && *stop != '\n' && *stop != '\r') ++stop;
      if (const auto text = trim({start, stop}); !text.empty()) visit(Row{text, line});
      start = stop + std::min<Index>(end - stop,
                                     end - stop > 1 && stop[0] == '\r' && stop[1] == '\n' ? 2 : 1);
    }
    return line;
  }

  /// Refuses the file because of this row.
  [[noreturn]] void refuse_row(const Row& row, std::string_view cause) const;

 private:
  std::string name_;
  Buffer<char> text_;
  Index first_line_ = 0;
  Partition rows_;
};

}  // namespace gramtile
