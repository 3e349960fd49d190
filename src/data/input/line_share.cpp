#include "data/input/line_share.hpp"

#include "core/errors.hpp"
#include "data/input/encoding.hpp"
#include "data/input/line_reader.hpp"

namespace gramtile {
namespace {

/// The start of the first line that begins at or after `position`.
Index next_line_start(const File& file, Index position) {
  if (position == 0) return 0;
  constexpr Index kWindow = 4096;
  std::string window;
  for (Index start = position - 1; start < file.size(); start += kWindow) {
    // One byte more than is searched, to see the LF after a CR.
    window.resize(std::min(kWindow + 1, file.size() - start));
    file.read(start, window);
    const std::size_t end = window.substr(0, kWindow).find_first_of("\r\n");
    if (end == std::string::npos) continue;
    return start + static_cast<Index>(end) + (window.compare(end, 2, "\r\n") == 0 ? 2 : 1);
  }
  return file.size();
}

bool is_plain_text(const InputFile& input) {
  if (!input.member.empty()) return false;
  const File file(input.path, File::Mode::read);
  std::string start(std::min<Index>(file.size(), 4), '\0');
  file.read(0, start);
  return !is_gzip(start) && !is_wide_text(start);
}

Buffer<char> read_range(const Communicator& comm, const Path& path) {
  const File file(path, File::Mode::read);
  const Range bytes = Range{0, file.size()}.piece(comm.rank(), comm.size());
  const Index start = next_line_start(file, bytes.begin);
  Buffer<char> text(next_line_start(file, bytes.end) - start);
  file.read(start, text);
  if (start == 0 && std::string_view(text.data(), text.size()).starts_with(kByteOrderMark)) {
    std::fill_n(text.begin(), kByteOrderMark.size(), ' ');
  }
  return text;
}

Buffer<char> decode_range(const Communicator& comm, const InputFile& input) {
  std::string line;
  Index total = 0;
  if (comm.size() > 1) {
    for (LineReader lines(input); lines.next(line);) total += std::ssize(line) + 1;
  }
  const Range mine =
      comm.size() > 1 ? Range{0, total}.piece(comm.rank(), comm.size()) : Range{0, INT64_MAX};
  Buffer<char> text;
  LineReader lines(input);
  for (Index start = 0; start < mine.end && lines.next(line); start += std::ssize(line)) {
    line += '\n';
    if (start >= mine.begin) text.insert(text.end(), line.begin(), line.end());
  }
  return text;
}

}  // namespace

LineShare::LineShare(const Communicator& comm, const InputFile& file, EmptyCells empty_cells)
    : name_(file.name()), empty_cells_(empty_cells) {
  bool plain = false;
  comm.together([&] {
    plain = is_plain_text(file);
    if (plain) text_ = read_range(comm, file.path);
    const std::string_view text(text_.data(), text_.size());
    if (text.find('\0') != std::string_view::npos) refuse_binary(name_);
    plain = plain && is_utf8(text);
  });
  if (comm.any(!plain)) comm.together([&] { text_ = decode_range(comm, file); });

  Index rows = 0;
  Index lines = 0;
  for_each_line([&](std::string_view text, Index /*line*/) {
    ++lines;
    rows += is_row(text) ? 1 : 0;
  });
  first_line_ = Partition::as_held(comm, lines).mine().begin + 1;
  rows_ = Partition::as_held(comm, rows);
}

void LineShare::refuse_row(const Row& row, std::string_view cause) const {
  refuse("{}, line {}: {}", name_, row.line, cause);
}

}  // namespace gramtile
