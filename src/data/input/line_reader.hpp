#pragma once

#include <string>

#include "data/input/byte_stream.hpp"

namespace gramtile {

/// Refuses a record that has grown past 256 MiB.
void require_record_size(Index bytes, const std::string& name, Index line);

[[noreturn]] void refuse_binary(const std::string& name);

/// The lines of a text file in any encoding and with any line ends, as UTF-8.
class LineReader {
 public:
  explicit LineReader(const InputFile& file);

  /// False at the end. The line comes without its end.
  bool next(std::string& line);

  /// The number of the line that `next` last gave, from 1.
  [[nodiscard]] Index number() const { return number_; }
  [[nodiscard]] const std::string& name() const { return name_; }

 private:
  bool refill();

  std::string name_;
  ByteStream stream_;
  std::string buffer_;
  std::size_t position_ = 0;
  Index number_ = 0;
};

}  // namespace gramtile
