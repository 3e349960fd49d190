#include "data/parsing/rows.hpp"

#include <charconv>

#include "core/text.hpp"
#include "data/input/encoding.hpp"
#include "data/labels.hpp"

namespace gramtile {
namespace {

std::vector<std::string_view> split_numbers(std::string_view row) {
  const std::vector<std::string_view> words = split_at_blanks(row);
  const bool numbers = std::ranges::all_of(
      words, [](std::string_view word) { return parse_number(word).has_value(); });
  return numbers ? words : std::vector{row};
}

std::vector<std::string_view> split_row(std::string_view row) {
  const auto has = [&](std::string_view text) { return row.find(text) != std::string_view::npos; };
  const bool one_quoted_value = row.starts_with('"') && row.find('"', 1) == row.size() - 1;
  if (one_quoted_value) return {row};
  if (has(";")) return split(row, ';');
  if (has("\t") && !has(",\t")) return split(row, '\t');
  return has(",") ? split(row, ',') : split_numbers(row);
}

}  // namespace

std::vector<std::string> row_fields(std::string_view row) {
  std::vector<std::string> fields;
  for (std::string_view part : split_row(row)) {
    part = trim(part);
    if (part.size() >= 2 && part.starts_with('"') && part.ends_with('"')) {
      part = trim(part.substr(1, part.size() - 2));
    }
    std::string with_point = plain_digits(std::string(part));
    std::ranges::replace(with_point, ',', '.');
    fields.emplace_back(parse_number(with_point) ? std::string_view(with_point) : part);
  }
  return fields;
}

std::vector<std::string> row_values(std::string_view row) {
  std::vector<std::string> fields = row_fields(row);
  while (fields.size() > 1 && fields.back().empty()) fields.pop_back();
  return fields;
}

std::string row_label(std::string_view row) {
  if (std::ranges::all_of(row, is_digit)) return std::string(row);
  std::vector<std::string> fields = row_values(row);
  if (fields.size() > 1) std::ranges::transform(fields, fields.begin(), canonical_value);
  return join(fields);
}

std::optional<Index> row_integer(std::string_view row) {
  if (const std::optional<Index> plain = parse_integer(row)) return plain;
  return parse_integer(row_label(row));
}

std::optional<std::array<Index, 2>> row_pair(std::string_view row) {
  // Nearly every row of nearly every file is `12, 34`.
  std::array<Index, 2> pair{};
  const char* const end = row.data() + row.size();
  const auto first = std::from_chars(row.data(), end, pair[0]);
  if (first.ec == std::errc() && end - first.ptr >= 2 && first.ptr[0] == ',') {
    const auto second = std::from_chars(first.ptr + (first.ptr[1] == ' ' ? 2 : 1), end, pair[1]);
    if (second.ec == std::errc() && second.ptr == end) return pair;
  }

  const std::vector<std::string> fields = row_values(row);
  if (fields.size() != 2) return std::nullopt;
  const std::optional<Index> from = parse_integer(fields[0]);
  const std::optional<Index> to = parse_integer(fields[1]);
  if (!from || !to) return std::nullopt;
  return std::array{*from, *to};
}

}  // namespace gramtile
