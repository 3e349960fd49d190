#include "data/parsing/table_layout.hpp"

#include <map>
#include <set>

#include "core/errors.hpp"
#include "core/text.hpp"
#include "data/parsing/molecule.hpp"

namespace gramtile {
namespace {

constexpr Index kSampledRows = 1000;
constexpr Index kSampledBytes = Index{4} << 20;
constexpr Index kMostTitleRows = 50;

/// The first rows, as one separator would split them.
struct Trial {
  char separator = ',';
  std::vector<Cells> rows;
  std::vector<Index> lines;
  Index width = 0;       ///< The most common number of cells.
  double agreement = 0;  ///< The share of rows that have it.
  std::optional<Index> named_header;
  std::exception_ptr failure;  ///< What cut the trial short.
};

class HeaderNames {
 public:
  explicit HeaderNames(std::span<const std::string> known) {
    for (const std::string& name : known) {
      names_.insert(lower_case(name));
      for (const std::string_view end : split(name, ':')) names_.insert(lower_case(end));
    }
    names_.erase("");
  }

  [[nodiscard]] bool in(const Cells& row) const {
    return std::ranges::any_of(row, [&](const std::string& cell) {
      // Small numbers name the columns of a table that has no header, and are common values too.
      const Index number = parse_integer(cell).value_or(0);
      if (number >= 1 && number <= std::ssize(row)) return false;
      return is_smiles_name(cell) || names_.contains(lower_case(cell));
    });
  }

 private:
  std::set<std::string> names_;
};

Index filled_cells(const Cells& row) { return std::ssize(row) - std::ranges::count(row, ""); }

bool looks_like_data(const Cells& row) {
  return std::ranges::any_of(
      row, [](const std::string& cell) { return is_any_number(cell) || smiles_atoms(cell) > 0; });
}

void find_named_header(Trial& trial, const HeaderNames& names) {
  for (Index i = 0; i < std::min(std::ssize(trial.rows), kMostTitleRows); ++i) {
    const Cells& row = trial.rows[i];
    // A title may be just the word SMILES, so a row of the table's width is preferred.
    const bool full =
        std::ssize(row) == trial.width && filled_cells(row) >= std::min<Index>(trial.width, 2);
    if (names.in(row) && (full || !trial.named_header)) trial.named_header = i;
    if (full && (trial.named_header || (trial.width == 1 && looks_like_data(row)))) return;
  }
}

Trial try_separator(const InputFile& file, char separator, const HeaderNames& names) {
  Trial trial{separator};
  const RecordStream stream = table_rows(file, separator);
  std::map<Index, Index> widths;
  Record record;
  try {
    for (Index bytes = 0; std::ssize(trial.rows) < kSampledRows &&
                          (bytes < kSampledBytes || trial.rows.size() < 2) && stream(record);
         bytes += std::ssize(record.text)) {
      Cells& row = trial.rows.emplace_back();
      trial.lines.push_back(record.line);
      try {
        row = split_cells(record.text, separator);
        ++widths[std::ssize(row)];
      } catch (const InvalidSample&) {
        row = {record.text};
      }
    }
  } catch (const Error&) {
    trial.failure = std::current_exception();
  }
  // A tie goes to the wider, since titles are narrower than their table.
  for (const auto& [width, count] : widths) {
    const double share = static_cast<double>(count) / static_cast<double>(trial.rows.size());
    if (share >= trial.agreement) std::tie(trial.width, trial.agreement) = std::pair(width, share);
  }
  find_named_header(trial, names);
  return trial;
}

/// Higher is more likely: a header with a known name counts for most.
double plausibility(const Trial& trial, bool smi) {
  if (trial.rows.empty()) return 0;
  const Cells& header = trial.rows[trial.named_header.value_or(0)];
  if (trial.named_header && header.size() > 1 && std::ssize(header) <= 2 * trial.width)
    return 2 + trial.agreement;
  if (trial.width == 1 || trial.agreement <= 0.5) return 0;
  // In a .smi file, a comma after the first blank is part of a name.
  const bool splits_a_name =
      smi && trial.separator != '\t' && trial.rows.back()[0].find(' ') != std::string::npos;
  return splits_a_name ? 0 : trial.agreement;
}

/// Blanks are in names and in text, so they part cells only where nothing else can be meant.
bool is_parted_by_blanks(const Trial& trial) {
  if (trial.rows.empty() || trial.width == 1 || trial.agreement < 0.5) return false;
  const Cells& last = trial.rows.back();
  return std::ranges::all_of(last, is_any_number) || smiles_atoms(last[0]) > 1 ||
         (trial.named_header && std::ssize(trial.rows[*trial.named_header]) == trial.width);
}

Trial choose_separator(const InputFile& file, const HeaderNames& names, bool smi) {
  // On a tie the earlier wins: commas are often decimal marks among the others.
  Trial best;
  double best_plausibility = 0;
  Trial commas;
  for (const char separator : {'\t', ';', ',', '|'}) {
    Trial trial = try_separator(file, separator, names);
    const double score = plausibility(trial, smi);
    if (separator == ',') commas = trial;
    if (score <= best_plausibility) continue;
    best = std::move(trial);
    best_plausibility = score;
  }
  if (best_plausibility > 0) return best;
  Trial blanks = try_separator(file, kBlanks, names);
  return smi || (!commas.named_header && is_parted_by_blanks(blanks)) ? blanks : commas;
}

/// The row that is the header, or else the first of the data.
Index first_table_row(const Trial& trial) {
  for (Index i = 0; i + 1 < std::min(std::ssize(trial.rows), kMostTitleRows); ++i) {
    const Cells& row = trial.rows[i];
    const bool narrow =
        std::ssize(row) != trial.width || (trial.width > 1 && filled_cells(row) == 1);
    if (!narrow || (looks_like_data(row) && !row[0].starts_with('#'))) return i;
  }
  return std::ssize(trial.rows) <= kMostTitleRows ? std::ssize(trial.rows) - 1 : 0;
}

/// Whether a first row with no known name is data.
bool starts_the_data(const Trial& trial, Index first) {
  const Cells& row = trial.rows[first];
  const Cells& last = trial.rows.back();
  for (std::size_t j = 0; j < row.size(); ++j) {
    if (is_any_number(row[j])) return true;
    // Above numbers, `N` or `CO` is a name. Above SMILES, so is no misspelled SMILES.
    if (j < last.size() && is_any_number(last[j])) continue;
    const bool above_smiles = j < last.size() && smiles_atoms(last[j]) > 0;
    if (above_smiles ? is_smiles_like(row[j]) : smiles_atoms(row[j]) > 0) return true;
  }
  return false;
}

/// Whether the title above the data could instead be its header: one that lacks a name, or that of
/// a single column whose decimal commas look like separators.
bool may_be_short_header(const Trial& trial, Index first) {
  const Cells& above = trial.rows[first - 1];
  if (above[0].starts_with('#') || above[0].starts_with("sep=")) return false;
  return filled_cells(above) > 1 || std::ranges::all_of(trial.rows[first], is_any_number);
}

void name_columns(const Trial& trial, Index first, bool smi, TableLayout& layout) {
  Cells header = layout.has_header ? trial.rows[first] : Cells(trial.width);
  if (smi && trial.separator == kBlanks && !layout.has_header) {
    const bool numbers_follow = trial.agreement == 1 && is_any_number(trial.rows.back().back());
    if (!numbers_follow)
      header.resize(std::min<Index>(2, std::ranges::max(trial.rows, {}, &Cells::size).size()));
  }
  layout.ends_in_name = smi;
  for (const std::string& name : header) {
    layout.unnamed.push_back(layout.has_header && name.empty());
    layout.names.push_back(name.empty() ? std::to_string(layout.names.size() + 1) : name);
  }
}

}  // namespace

bool is_smiles_name(std::string_view name) {
  std::string letters = lower_case(name);
  std::erase_if(letters, [](char c) { return c == '_' || c == ' ' || c == '-' || c == '#'; });
  return letters == "smiles" || letters == "smi" || letters == "canonicalsmiles" ||
         letters == "isomericsmiles" || letters == "cxsmiles";
}

void TableLayout::split(std::string_view row, Cells& cells) const {
  cells = split_cells(row, separator);
  const Index width = std::ssize(names);
  const Index found = std::ssize(cells);
  if (ends_in_name && separator == kBlanks && found > width) {
    // A name with blanks in it is the second column.
    const Index extra = found - width;
    if (width > 1) cells[1] = join(std::span(cells).subspan(1, extra + 1), " ");
    cells.erase(cells.begin() + std::min<Index>(width, 2),
                cells.begin() + std::min<Index>(width, 2) + extra);
    return;
  }
  const bool extra_content =
      found > width && std::any_of(cells.begin() + width, cells.end(),
                                   [](const std::string& cell) { return !cell.empty(); });
  const bool lacks_named = found < width && !(ends_in_name && width == 2) &&
                           std::count(unnamed.begin() + found, unnamed.end(), false) > 0;
  if (extra_content || lacks_named) {
    throw InvalidSample("this row has {}, but the table has {}{}", counted(found, "cell"),
                        counted(width, "column"),
                        extra_content ? "; a cell that holds the separator needs quotes" : "");
  }
  cells.resize(width);
}

TableLayout find_layout(const InputFile& file, std::span<const std::string> known_names) {
  const bool smi = file.plain_name().ends_with(".smi") || file.plain_name().ends_with(".smiles");
  const Trial trial = choose_separator(file, HeaderNames(known_names), smi);
  if (trial.failure && std::ssize(trial.rows) < 3) std::rethrow_exception(trial.failure);
  if (trial.rows.empty()) refuse("{} is empty", file.name());

  const bool bare_smiles = smi && trial.separator == kBlanks;
  const Index first = trial.named_header.value_or(bare_smiles ? 0 : first_table_row(trial));
  TableLayout layout{.separator = trial.separator, .title_rows = first};
  layout.has_header = trial.named_header || (!smi && !starts_the_data(trial, first));
  if (!layout.has_header && first > 0 && may_be_short_header(trial, first)) {
    refuse(
        "{}, line {}: this row has {}, but the rows below have {}; if it is the header, give it a "
        "name for each column, and if it is a title, remove it",
        file.name(), trial.lines[first - 1], counted(filled_cells(trial.rows[first - 1]), "cell"),
        trial.width);
  }
  layout.first_line = trial.lines[first] + (layout.has_header ? 1 : 0);
  name_columns(trial, first, smi, layout);

  const RecordStream stream = table_rows(file, layout.separator);
  Record record;
  for (std::size_t i = 0; i < trial.rows.size() && stream(record); ++i) {
    Cells cells;
    try {
      if (record.line >= layout.first_line) layout.split(record.text, cells);
    } catch (const InvalidSample&) {
      continue;  // it is reported when it is read
    }
    for (const std::string& cell : cells) layout.numbers.observe(cell);
    if (!cells.empty()) layout.sample.push_back(std::move(cells));
  }
  return layout;
}

}  // namespace gramtile
