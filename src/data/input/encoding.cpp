#include "data/input/encoding.hpp"

#include <iconv.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <cstring>

#include "core/errors.hpp"

namespace gramtile {
namespace {

bool is_ascii(std::string_view text) {
  std::uint64_t bits = 0;
  for (std::uint64_t word = 0; text.size() >= sizeof(word); text.remove_prefix(sizeof(word))) {
    std::memcpy(&word, text.data(), sizeof(word));
    bits |= word;
  }
  for (const char c : text) bits |= static_cast<unsigned char>(c);
  return (bits & 0x8080808080808080) == 0;
}

using namespace std::string_view_literals;

class Converter {
 public:
  explicit Converter(const char* from) : handle_(iconv_open("UTF-8", from)) {
    if (reinterpret_cast<std::intptr_t>(handle_) == -1)
      fail("this system cannot convert {} text", from);
  }
  ~Converter() { iconv_close(handle_); }
  Converter(const Converter&) = delete;
  Converter& operator=(const Converter&) = delete;

  /// Moves the whole characters at the start of `input` to `output`. False if it stopped at a wrong
  /// one.
  bool convert(std::string& input, std::string& output) {
    const std::size_t size = output.size();
    std::size_t unread = input.size();
    std::size_t room = 3 * unread;
    output.resize(size + room);
    char* from = input.data();
    char* to = output.data() + size;
    const bool wrong = iconv(handle_, &from, &unread, &to, &room) == SIZE_MAX && errno == EILSEQ;
    output.resize(output.size() - room);
    input.erase(0, input.size() - unread);
    return !wrong;
  }

 private:
  iconv_t handle_;
};

const char* wide_encoding(std::string_view start) {
  if (start.starts_with("\xFF\xFE\0\0"sv)) return "UTF-32LE";
  if (start.starts_with("\0\0\xFE\xFF"sv)) return "UTF-32BE";
  if (start.starts_with("\xFF\xFE")) return "UTF-16LE";
  if (start.starts_with("\xFE\xFF")) return "UTF-16BE";
  // Without a mark, the first two characters are nearly always ASCII.
  if (start.size() < 4 || (start[0] == 0) != (start[2] == 0) || (start[1] == 0) != (start[3] == 0))
    return nullptr;
  if ((start[0] == 0) == (start[1] == 0)) return nullptr;
  return start[0] == 0 ? "UTF-16BE" : "UTF-16LE";
}

}  // namespace

bool is_wide_text(std::string_view start) { return wide_encoding(start) != nullptr; }

ByteStream narrowed(ByteStream stream, const std::string& name) {
  const char* const encoding = wide_encoding(peek_bytes(stream, 4));
  if (encoding == nullptr) return stream;
  return [stream, name, encoding, converter = std::make_shared<Converter>(encoding),
          input = std::string(), output = std::string()](std::span<char> bytes) mutable {
    while (output.empty()) {
      const std::string more = read_bytes(stream, Index{16} << 10);
      if (more.empty() && input.empty()) return Index{0};
      if (more.empty() || !converter->convert(input += more, output)) {
        refuse("{} starts as {} text but does not go on so; save it as UTF-8", name, encoding);
      }
    }
    const std::size_t count = output.copy(bytes.data(), bytes.size());
    output.erase(0, count);
    return static_cast<Index>(count);
  };
}

bool is_utf8(std::string_view text) {
  if (is_ascii(text)) return true;
  int owed = 0;  // continuation bytes
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    if (byte < 0x80 && owed == 0) continue;
    if (owed > 0) {
      if ((byte & 0xC0) != 0x80) return false;
      --owed;
    } else {
      if (byte < 0xC2 || byte > 0xF4) return false;
      owed = std::countl_one(byte) - 1;
    }
  }
  return owed == 0;
}

std::string plain_digits(std::string text) {
  if (is_ascii(text)) return text;
  const auto replace = [&](std::string_view typographic, char plain) {
    for (std::size_t at = 0; (at = text.find(typographic, at)) != std::string::npos;)
      text.replace(at, typographic.size(), 1, plain);
  };
  replace("\xE2\x88\x92", '-');
  replace("\xC2\xA0", ' ');
  replace("\xE2\x80\xAF", ' ');
  // The full-width forms of + to 9 are in ASCII's order.
  for (char plain = '+'; plain <= '9'; ++plain)
    replace(std::string{'\xEF', '\xBC', static_cast<char>(plain + 0x60)}, plain);
  return text;
}

void repair_utf8(std::string& text) {
  if (is_utf8(text)) return;
  thread_local Converter converter("WINDOWS-1252");
  std::string output;
  for (const char c : text) {
    std::string byte(1, c);
    // The five bytes that have no character stand for control codes, as in browsers.
    if (!converter.convert(byte, output)) output += {'\xC2', c};
  }
  text = std::move(output);
}

}  // namespace gramtile
