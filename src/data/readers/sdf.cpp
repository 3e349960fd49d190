// Structure-data files: records that end in `$$$$`, each a V2000 or V3000 molecule followed by data
// fields of the form `> <NAME>`, a value, and a blank line.
#include "core/text.hpp"
#include "data/input/line_reader.hpp"
#include "data/parsing/formats.hpp"
#include "data/parsing/molecule.hpp"

namespace gramtile {
namespace {

bool is_counts_line(std::string_view line) {
  return trim(line).ends_with("V2000") || trim(line).ends_with("V3000");
}

void read_fields(std::span<const std::string_view> lines, ParsedRecord& parsed) {
  bool in_field = false;
  for (const std::string_view line : lines) {
    const std::size_t open = line.find('<');
    const std::size_t close = line.rfind('>');
    const bool has_name = line.starts_with('>') && open != std::string_view::npos && close > open;
    if (has_name) {
      parsed.add_field(std::string(trim(line.substr(open + 1, close - open - 1))), "");
    } else if (in_field && !trim(line).empty()) {
      std::string& value = parsed.cells.back();
      value.append(value.empty() ? "" : "\n").append(trim(line));
    }
    in_field = has_name || (in_field && !trim(line).empty());
  }
}

class SdfFormat final : public RecordFormat {
 public:
  SdfFormat(const Input& input, const ReadRequest& request)
      : file_(input.files[0]), molecules_(request.options.reader.atom_labels) {}

  [[nodiscard]] RecordStream records() const override {
    return [lines = std::make_shared<LineReader>(file_)](Record& record) {
      record = {.line = lines->number() + 1};
      for (std::string line; lines->next(line);) {
        if (line.starts_with("$$$$")) return true;
        record.text.append(line).push_back('\n');
        require_record_size(std::ssize(record.text), lines->name(), record.line);
      }
      return !trim(record.text).empty();
    };
  }

  void parse(std::string_view text, ParsedRecord& parsed, LabelTable& /*labels*/) const override {
    std::vector<std::string_view> lines = split(text, '\n');
    // Three header lines come before the counts. They may be blank, so stray blank lines between
    // records show only by the counts coming late.
    constexpr Index kHeaderLines = 3;
    const Index counts = std::ranges::find_if(lines, is_counts_line) - lines.begin();
    Index first = 0;
    while (counts < std::ssize(lines) && counts - first > kHeaderLines &&
           trim(lines[first]).empty())
      ++first;
    lines.erase(lines.begin(), lines.begin() + first);

    const auto end =
        std::ranges::find_if(lines, [](auto line) { return line.starts_with("M  END"); });
    read_fields({end, lines.end()}, parsed);
    parsed.add_field(std::string(kTitleField), std::string(trim(lines[0])));
    if (end == lines.end())
      throw InvalidSample("this record has no 'M  END' line; is the file cut short?");
    molecules_.read_mol_block({lines[0].begin(), end->end()}, parsed);
  }

 private:
  InputFile file_;
  MoleculeReader molecules_;
};

}  // namespace

Format sdf_format() {
  return {
      .name = "sdf",
      .endings = {".sdf", ".sd", ".mol"},
      .recognises =
          [](std::string_view start) { return start.find("\nM  END") != std::string_view::npos; },
      .builds_from_cells = true,
      .open = open_records_as<SdfFormat>};
}

}  // namespace gramtile
