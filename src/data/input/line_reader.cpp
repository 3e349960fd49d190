#include "data/input/line_reader.hpp"

#include "core/errors.hpp"
#include "data/input/encoding.hpp"

namespace gramtile {

void require_record_size(Index bytes, const std::string& name, Index line) {
  if (bytes <= Index{256} << 20) return;
  refuse("{}, line {}: the record that starts here passes the limit of 256 MiB", name, line);
}

void refuse_binary(const std::string& name) {
  refuse("{} is not a text file: it holds a zero byte; save it as CSV or another text format",
         name);
}

LineReader::LineReader(const InputFile& file)
    : name_(file.name()), stream_(narrowed(open_bytes(file), name_)) {}

bool LineReader::refill() {
  if (position_ < buffer_.size()) return true;
  buffer_ = read_bytes(stream_, Index{64} << 10);
  position_ = 0;
  if (buffer_.find('\0') != std::string::npos) refuse_binary(name_);
  return !buffer_.empty();
}

bool LineReader::next(std::string& line) {
  line.clear();
  if (!refill()) return false;
  ++number_;
  for (bool ended = false; !ended && refill();) {
    const auto start = buffer_.begin() + static_cast<Index>(position_);
    const auto stop =
        std::find_if(start, buffer_.end(), [](char c) { return c == '\n' || c == '\r'; });
    require_record_size(std::ssize(line) + (stop - start), name_, number_);
    line.append(start, stop);
    position_ = stop - buffer_.begin();
    ended = stop != buffer_.end();
    if (ended && buffer_[position_++] == '\r' && refill() && buffer_[position_] == '\n')
      ++position_;
  }
  // On any line: files that were joined keep the mark of each.
  if (line.starts_with(kByteOrderMark)) line.erase(0, kByteOrderMark.size());
  repair_utf8(line);
  return true;
}

}  // namespace gramtile
