#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/index.hpp"

namespace gramtile {

inline bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; }
inline bool is_digit(char c) { return c >= '0' && c <= '9'; }

inline std::string_view trim(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

std::string lower_case(std::string_view text);
std::vector<std::string_view> split(std::string_view text, char separator);
/// The words between runs of blanks.
std::vector<std::string_view> split_at_blanks(std::string_view text);
std::string join(std::span<const std::string> parts, std::string_view separator = ", ");

/// The first few names, and how many more there are.
std::string abridged(std::span<const std::string> names, std::size_t shown);

/// The finite number that all of `text` spells.
std::optional<double> parse_number(std::string_view text);
bool are_numbers(std::span<const std::string> texts);

/// The whole number that all of `text` spells, as `12`, `+012`, `12.0` or `1.2e1`.
std::optional<Index> parse_integer(std::string_view text);
/// Bytes from `900M` or `1.5G`, in powers of 1024.
std::optional<Index> parse_size(std::string_view text);

/// `1,234,567`
std::string with_commas(Index value);
/// `1 graph`, `2,000 graphs`. The plural defaults to the singular with an s.
std::string counted(Index count, std::string_view singular, std::string_view plural = {});
/// `1.5 GiB`
std::string format_bytes(double bytes);
/// `0.42 s`, `3 min 20 s`
std::string format_duration(double seconds);
/// A user's text made fit for a message: in quotes, cut short, with control bytes escaped.
std::string quote(std::string_view text);

/// In quotes if a shell needs them.
std::string shell_word(std::string_view text);

/// The name that is fewest edits from `word`. `names` is not empty.
std::string nearest_name(std::string_view word, std::span<const std::string> names);

}  // namespace gramtile
