#include "data/parsing/table_cells.hpp"

#include "core/errors.hpp"
#include "core/text.hpp"
#include "data/input/encoding.hpp"
#include "data/input/line_reader.hpp"

namespace gramtile {
namespace {

constexpr std::string_view kNoBreakSpace = "\xC2\xA0";

/// Without blanks around it, those that word processors and web pages leave included.
std::string_view trim_cell(std::string_view cell) {
  for (std::size_t before = 0; before != cell.size();) {
    before = cell.size();
    cell = trim(cell);
    for (const std::string_view space : {kNoBreakSpace, std::string_view("\xE2\x80\x8B")}) {
      if (cell.starts_with(space)) cell.remove_prefix(space.size());
      if (cell.ends_with(space)) cell.remove_suffix(space.size());
    }
  }
  return cell;
}

/// Whether a quoted cell is still open after `line`. A quote opens one only at the cell's start.
bool ends_in_quotes(std::string_view line, char separator, bool open) {
  bool may_open = !open;
  for (const char c : line) {
    if (c == '"' && (open || may_open)) {
      open = !open;
      may_open = true;  // a doubled quote closes and opens again
    } else if (!open) {
      may_open = c == separator || (may_open && is_blank(c));
    }
  }
  return open;
}

/// Takes a quoted cell off the start of `row`, up to its separator.
std::string take_quoted(std::string_view& row, char separator) {
  std::string cell;
  do {
    const std::size_t close = row.find('"', 1);
    if (close == std::string_view::npos) throw InvalidSample("a quote is never closed");
    cell.append(row.substr(1, close));  // with the quote, which stays if it is doubled
    row.remove_prefix(close + 1);
  } while (row.starts_with('"'));
  cell.pop_back();
  const std::string_view rest = row.substr(0, row.find(separator));
  if (!trim_cell(rest).empty()) {
    throw InvalidSample("{} follows a closing quote; inside quotes, write a quote twice",
                        quote(rest));
  }
  row.remove_prefix(rest.size());
  return std::string(trim_cell(cell));
}

/// `text` as a number whose decimal mark is `mark`, with the other mark or a blank between groups
/// of three digits; or nothing.
std::optional<std::string> read_with_mark(std::string_view text, char mark) {
  const std::size_t start = text.starts_with('-') || text.starts_with('+') ? 1 : 0;
  const std::size_t end = std::min(text.find_first_of(std::string{mark, 'e', 'E'}), text.size());
  std::string whole(text.substr(start, end - start));
  std::ranges::replace_if(
      whole, [&](char c) { return c == (mark == '.' ? ',' : '.') || c == '\''; }, ' ');
  const std::vector<std::string_view> groups = split(whole, ' ');
  if (groups.size() > 1 && (groups[0].empty() || groups[0].size() > 3 || groups[0][0] == '0' ||
                            std::any_of(groups.begin() + 1, groups.end(),
                                        [](auto group) { return group.size() != 3; }))) {
    return std::nullopt;
  }
  std::erase(whole, ' ');
  std::string plain = std::string(text.substr(0, start)) + whole + std::string(text.substr(end));
  if (end < text.size() && text[end] == mark) plain[start + whole.size()] = '.';
  return parse_number(plain) ? std::optional(plain) : std::nullopt;
}

struct Readings {
  std::optional<std::string> with_point;
  std::optional<std::string> with_comma;
};

Readings readings_of(std::string cell) {
  constexpr std::size_t kLongestNumber = 400;
  if (cell.size() > kLongestNumber) return {};
  cell = plain_digits(std::move(cell));
  if (std::ranges::none_of(cell, is_digit)) return {};
  return {read_with_mark(cell, '.'), read_with_mark(cell, ',')};
}

}  // namespace

RecordStream table_rows(const InputFile& file, char separator) {
  return [lines = std::make_shared<LineReader>(file), separator](Record& record) {
    const std::string padding{separator, ' ', '\t', '"'};
    do {
      if (!lines->next(record.text)) return false;
    } while (trim_cell(record.text).find_first_not_of(padding) == std::string::npos &&
             std::ranges::count(record.text, '"') % 2 == 0);
    record.line = lines->number();
    bool open = separator != kBlanks && ends_in_quotes(record.text, separator, false);
    for (std::string line; open; open = ends_in_quotes(line, separator, true)) {
      if (!lines->next(line)) {
        refuse("{}, line {}: a quote opens here and is never closed; close it, or remove it",
               lines->name(), record.line);
      }
      record.text.append("\n").append(line);
      require_record_size(std::ssize(record.text), lines->name(), record.line);
    }
    return true;
  };
}

std::vector<std::string> split_cells(std::string_view row, char separator) {
  std::vector<std::string> cells;
  if (separator == kBlanks) {
    for (const std::string_view word : split_at_blanks(row)) {
      // CXSMILES follows its SMILES after a blank.
      if (cells.size() == 1 && word.starts_with('|') && word.ends_with('|')) continue;
      cells.emplace_back(word);
    }
    return cells;
  }
  while (true) {
    while (!row.empty() && row[0] != separator && is_blank(row[0])) row.remove_prefix(1);
    if (row.starts_with('"')) {
      cells.push_back(take_quoted(row, separator));
    } else {
      const std::string_view cell = row.substr(0, row.find(separator));
      cells.emplace_back(trim_cell(cell));
      row.remove_prefix(cell.size());
    }
    if (row.empty()) return cells;
    row.remove_prefix(1);
  }
}

void NumberStyle::observe(std::string_view cell) {
  if (cell.find_first_of(points_ ? "," : ",.") == std::string_view::npos) return;
  const auto [with_point, with_comma] = readings_of(std::string(cell));
  points_ = points_ || (with_point && !with_comma);
  commas_ = commas_ || (with_comma && !with_point);
}

std::string NumberStyle::respell(const std::string& cell) const {
  const bool only_commas = commas_ && !points_;
  if (!only_commas && parse_number(cell)) return cell;
  const auto [with_point, with_comma] = readings_of(cell);
  if (!with_point || !with_comma || *with_point == *with_comma)
    return with_point.value_or(with_comma.value_or(cell));
  // One mark before three digits. Among decimal commas, a point may group digits or be a slip.
  const bool has_comma = plain_digits(cell).find(',') != std::string::npos;
  if (!has_comma && !only_commas) return *with_point;
  if (has_comma && commas_ != points_) return commas_ ? *with_comma : *with_point;
  throw InvalidSample(
      "{} could be {} or {}; write the table's numbers with a decimal point and no grouping",
      quote(cell), *with_point, *with_comma);
}

bool is_any_number(const std::string& cell) {
  if (parse_number(cell)) return true;
  const Readings readings = readings_of(cell);
  return readings.with_point || readings.with_comma;
}

}  // namespace gramtile
