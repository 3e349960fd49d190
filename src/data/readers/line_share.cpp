#include "data/readers/line_share.hpp"

#include "core/errors.hpp"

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

}  // namespace

LineShare::LineShare(const Communicator& comm, const Path& path) : name_(path) {
  comm.together([&] {
    const File file(path, File::Mode::read);
    const Range bytes = Range{0, file.size()}.piece(comm.rank(), comm.size());
    const Index start = next_line_start(file, bytes.begin);
    text_.resize(next_line_start(file, bytes.end) - start);
    file.read(start, text_);

    const std::string_view text(text_.data(), text_.size());
    if (start == 0 && text.starts_with("\xEF\xBB\xBF")) std::fill_n(text_.begin(), 3, ' ');
    if (text.find('\0') != std::string_view::npos) {
      refuse("{} is not UTF-8 text: it holds a zero byte; save it as UTF-8", name_);
    }
  });
  Index rows = 0;
  Index lines = 0;
  for_each_line([&](std::string_view text, Index /*line*/) {
    ++lines;
    rows += trim(text).empty() ? 0 : 1;
  });
  first_line_ = Partition::as_held(comm, lines).mine().begin + 1;
  rows_ = Partition::as_held(comm, rows);
}

void LineShare::refuse_row(const Row& row, std::string_view cause) const {
  refuse("{}, line {}: {}", name_, row.line, cause);
}

}  // namespace gramtile
