// CSV, TSV and .smi tables. This file decides what the columns are for; `table_layout` finds them.
#include "core/errors.hpp"
#include "core/text.hpp"
#include "data/parsing/formats.hpp"
#include "data/parsing/molecule.hpp"
#include "data/parsing/table_layout.hpp"
#include "data/targets.hpp"

namespace gramtile {
namespace {

/// The share of a column's first cells that are valid SMILES; 0 unless some have several atoms.
double smiles_share(const TableLayout& layout, Index column) {
  constexpr Index kTried = 200;
  double valid = 0;
  double filled = 0;
  bool several_atoms = false;
  for (const Cells& row :
       std::span(layout.sample).first(std::min(std::ssize(layout.sample), kTried))) {
    if (row[column].empty()) continue;
    const Index atoms = smiles_atoms(row[column]);
    filled += 1;
    valid += atoms > 0 ? 1 : 0;
    several_atoms = several_atoms || atoms > 1;
  }
  return several_atoms || (layout.names.size() == 1 && valid > 0) ? valid / filled : 0;
}

/// Most of its cells are numbers. A stray word makes its row invalid, and does not hide the column.
bool is_numeric(const TableLayout& layout, Index column) {
  Index numbers_less_words = 0;
  for (const Cells& row : layout.sample) {
    if (!is_missing(row[column])) numbers_less_words += is_any_number(row[column]) ? 1 : -1;
  }
  return numbers_less_words > 0 || layout.sample.empty();  // reading then says what is wrong
}

class TableFormat final : public RecordFormat {
 public:
  TableFormat(const Input& input, const ReadRequest& request)
      : file_(input.files[0]),
        layout_(find_layout(file_, request.named_columns())),
        molecules_(request.options.reader.atom_labels) {}

  [[nodiscard]] RecordStream records() const override {
    return
        [rows = table_rows(file_, layout_.separator), first = layout_.first_line](Record& record) {
          while (rows(record)) {
            if (record.line >= first) return true;
          }
          return false;
        };
  }

  void parse(std::string_view text, ParsedRecord& parsed, LabelTable& /*labels*/) const override {
    layout_.split(text, parsed.cells);
    if (smiles_) molecules_.read_smiles(parsed.cells[*smiles_], parsed);
  }

  [[nodiscard]] std::string respell_number(const std::string& cell) const override {
    return layout_.numbers.respell(cell);
  }

  void survey(const ReadRequest& request, Schema& schema) override {
    for (const std::string& name : layout_.names) schema.columns.push_back({name, file_.name()});
    if (layout_.title_rows > 0)
      schema.notes.push_back("passed over " + counted(layout_.title_rows, "title row"));
    if (!layout_.has_header) schema.notes.emplace_back("no header, so columns are numbered from 1");

    // The columns that no option names, but for those that are only copied.
    std::vector<Index> free = indices({0, std::ssize(layout_.names)});
    for (const std::string& name : ReadRequest{request.options}.named_columns()) {
      if (name == request.options.reader.smiles_column) continue;
      for (const Index position : schema.find(name, "", true)) std::erase(free, position);
    }
    if (!request.needed || request.needed->graphs) smiles_ = find_smiles(request, schema, free);
    ReaderOptions& settings = schema.settings;
    settings.smiles_column.reset();
    if (smiles_) {
      schema.contents.graphs = true;
      settings.smiles_column = layout_.names[*smiles_];
      schema.notes.push_back("molecules from " + quote(layout_.names[*smiles_]));
    } else if (!settings.string_column && settings.vector_columns.empty()) {
      choose_numeric_columns(request, schema, free);
    }
  }

 private:
  [[nodiscard]] std::optional<Index> find_smiles(const ReadRequest& request, const Schema& schema,
                                                 const std::vector<Index>& free) const {
    if (const auto& name = request.options.reader.smiles_column) {
      // A model's column number says nothing of where another table has its SMILES.
      const bool inherited = request.may_lack.contains(*name);
      const std::vector<Index> named = schema.find(*name, "--smiles-column", inherited);
      if (!named.empty() && (!inherited || layout_.has_header)) return named[0];
    }
    const auto those = [&](const auto& qualifies) {
      std::vector<Index> found = free;
      std::erase_if(found, [&](Index column) { return !qualifies(column); });
      return found;
    };
    std::vector<Index> found =
        those([&](Index j) { return lower_case(layout_.names[j]) == "smiles"; });
    if (found.empty()) found = those([&](Index j) { return is_smiles_name(layout_.names[j]); });
    if (found.empty() && layout_.ends_in_name) found = those([](Index j) { return j == 0; });
    if (found.empty()) found = those([&](Index j) { return smiles_share(layout_, j) >= 0.9; });
    // Where nothing else could be meant, a column of mostly invalid SMILES is better named as such.
    if (found.empty() && (request.needed || layout_.names.size() == 1)) {
      found = those([&](Index j) { return smiles_share(layout_, j) > 0; });
    }
    if (found.size() > 1) {
      refuse(
          "{} has SMILES in column {} ({}) and in column {} ({}); choose one with --smiles-column, "
          "after renaming it if their names are the same",
          schema.name, found[0] + 1, quote(layout_.names[found[0]]), found[1] + 1,
          quote(layout_.names[found[1]]));
    }
    return found.empty() ? std::nullopt : std::optional(found[0]);
  }

  void choose_numeric_columns(const ReadRequest& request, Schema& schema,
                              const std::vector<Index>& free) const {
    if (request.needed && !request.needed->vectors) return;
    std::vector<std::string> others;
    for (const Index column : free) {
      const std::string& name = layout_.names[column];
      // A column with no name is the row number that pandas and R write.
      if (!layout_.unnamed[column] && is_numeric(layout_, column)) {
        schema.settings.vector_columns.push_back(name);
      } else if (smiles_share(layout_, column) > 0.5) {
        refuse(
            "most of column {} in {} is SMILES, but over a tenth is not; to read it as such, pass "
            "--smiles-column, and to leave it out, --vector-columns",
            quote(name), schema.name);
      } else if (!layout_.unnamed[column]) {
        others.push_back(name);
      }
    }
    if (schema.settings.vector_columns.empty()) {
      refuse(
          "{} has no column of SMILES or of numbers to make samples from; it has {}; name one with "
          "--smiles-column, --string-column or --vector-columns",
          schema.name, schema.column_list());
    }
    if (!others.empty())
      schema.notes.push_back("not numbers, and so unused: " + abridged(others, 6));
  }

  InputFile file_;
  TableLayout layout_;
  MoleculeReader molecules_;
  std::optional<Index> smiles_;
};

}  // namespace

Format table_format() {
  return {.name = "table",
          .endings = {".csv", ".tsv", ".tab", ".smi", ".smiles"},
          .builds_from_cells = true,
          .open = open_records_as<TableFormat>};
}

}  // namespace gramtile
