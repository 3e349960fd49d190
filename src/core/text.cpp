#include "core/text.hpp"

#include <fast_float/fast_float.h>
#include <fmt/format.h>

#include <array>
#include <charconv>
#include <cmath>

namespace gramtile {
namespace {

std::string_view without_plus(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  return text;
}

Index edit_distance(std::string_view from, std::string_view to) {
  std::vector<Index> row = indices({0, std::ssize(to) + 1});
  for (const char letter : from) {
    Index diagonal = row[0]++;
    for (Index j = 1; j < std::ssize(row); ++j) {
      const Index replaced = diagonal + (letter == to[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return lower;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  while (true) {
    const std::size_t end = text.find(separator);
    parts.push_back(text.substr(0, end));
    if (end == std::string_view::npos) return parts;
    text.remove_prefix(end + 1);
  }
}

std::vector<std::string_view> split_at_blanks(std::string_view text) {
  std::vector<std::string_view> words;
  for (text = trim(text); !text.empty(); text = trim(text.substr(words.back().size()))) {
    words.emplace_back(text.begin(), std::ranges::find_if(text, is_blank));
  }
  return words;
}

std::string join(std::span<const std::string> parts, std::string_view separator) {
  std::string joined;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (i > 0) joined += separator;
    joined += parts[i];
  }
  return joined;
}

std::string abridged(std::span<const std::string> names, std::size_t shown) {
  if (names.size() <= shown) return join(names);
  return fmt::format("{} and {} more", join(names.first(shown)), names.size() - shown);
}

std::optional<double> parse_number(std::string_view text) {
  text = without_plus(text);
  double value = 0;
  const char* const end = text.data() + text.size();
  const auto result = fast_float::from_chars(text.data(), end, value);
  if (result.ec != std::errc() || result.ptr != end || !std::isfinite(value)) return std::nullopt;
  return value;
}

bool are_numbers(std::span<const std::string> texts) {
  return std::ranges::all_of(
      texts, [](const std::string& text) { return parse_number(text).has_value(); });
}

std::optional<Index> parse_integer(std::string_view text) {
  const std::string_view digits = without_plus(text);
  Index value = 0;
  const char* const end = digits.data() + digits.size();
  const auto result = std::from_chars(digits.data(), end, value);
  if (result.ec == std::errc() && result.ptr == end) return value;

  const std::optional<double> real = parse_number(text);
  if (!real || *real != std::floor(*real) || std::abs(*real) >= 0x1p53) return std::nullopt;
  return static_cast<Index>(*real);
}

std::optional<Index> parse_size(std::string_view text) {
  const std::string lower = lower_case(trim(text));
  std::string_view rest = lower;
  if (rest.ends_with('b')) rest.remove_suffix(rest.ends_with("ib") ? 2 : 1);
  int exponent = 0;
  if (const auto unit = std::string_view("kmgt").find(rest.empty() ? ' ' : rest.back());
      unit != std::string_view::npos) {
    exponent = 10 * static_cast<int>(unit + 1);
    rest.remove_suffix(1);
  }
  const double bytes = std::ldexp(parse_number(trim(rest)).value_or(0), exponent);
  if (bytes < 1 || bytes >= 0x1p62) return std::nullopt;
  return static_cast<Index>(bytes);
}

std::string with_commas(Index value) {
  std::string text = std::to_string(value);
  for (Index at = std::ssize(text) - 3; at > (value < 0 ? 1 : 0); at -= 3) text.insert(at, ",");
  return text;
}

std::string counted(Index count, std::string_view singular, std::string_view plural) {
  if (count == 1) return fmt::format("1 {}", singular);
  if (plural.empty()) return fmt::format("{} {}s", with_commas(count), singular);
  return fmt::format("{} {}", with_commas(count), plural);
}

std::string format_bytes(double bytes) {
  constexpr std::array kUnits{"bytes", "KiB", "MiB", "GiB", "TiB", "PiB"};
  std::size_t unit = 0;
  for (; bytes >= 1024 && unit + 1 < kUnits.size(); ++unit) bytes /= 1024;
  return fmt::format("{:.{}f} {}", bytes, unit == 0 || bytes >= 100 ? 0 : 1, kUnits[unit]);
}

std::string format_duration(double seconds) {
  if (seconds < 10) return fmt::format("{:.2f} s", seconds);
  const Index whole = std::llround(seconds);
  if (whole < 120) return fmt::format("{} s", whole);
  if (whole < 7200) return fmt::format("{} min {} s", whole / 60, whole % 60);
  return fmt::format("{} h {} min", whole / 3600, whole % 3600 / 60);
}

std::string quote(std::string_view text) {
  constexpr std::size_t kLongest = 60;
  const auto continues_a_character = [](char c) { return (c & 0xC0) == 0x80; };
  std::size_t length = std::min(text.size(), kLongest);
  while (length > 0 && length < text.size() && continues_a_character(text[length])) --length;

  std::string shown = "'";
  for (const char c : text.substr(0, length)) {
    const auto byte = static_cast<unsigned char>(c);
    shown += byte < ' ' || byte == 0x7F ? fmt::format("\\x{:02x}", byte) : std::string(1, c);
  }
  return shown + (length < text.size() ? "...'" : "'");
}

std::string shell_word(std::string_view text) {
  const bool plain = !text.empty() && std::ranges::all_of(text, [](char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 ||
           std::string_view("-_./=,:+").find(c) != std::string_view::npos;
  });
  std::string word;
  for (const char c : text) word += c == '\'' ? "'\\''" : std::string(1, c);
  return plain ? word : "'" + word + "'";
}

std::string nearest_name(std::string_view word, std::span<const std::string> names) {
  const std::string lower = lower_case(word);
  return *std::ranges::min_element(
      names, {}, [&](const std::string& name) { return edit_distance(lower, lower_case(name)); });
}

}  // namespace gramtile
