// graph6 (McKay): one graph a line, as its order and then the upper triangle of its adjacency
// matrix column by column, six bits to a printable character.
#include "core/text.hpp"
#include "data/parsing/formats.hpp"
#include "data/parsing/record_format.hpp"

namespace gramtile {
namespace {

constexpr std::string_view kGraph6Header = ">>graph6<<";
constexpr char kZeroBits = '?';
constexpr char kAllBits = '~';

/// Takes the order off the start of `text`, and checks the rest against it.
Index take_order(std::string_view& text) {
  if (text.starts_with(':') || text.starts_with('&')) {
    throw InvalidSample("this is sparse6 or digraph6; write it as graph6, as `copyg -g` does");
  }
  if (text.empty() ||
      std::ranges::any_of(text, [](char c) { return c < kZeroBits || c > kAllBits; })) {
    throw InvalidSample("{} is not graph6, whose characters run from ? to ~", quote(text));
  }
  std::size_t marks = 0;
  while (marks < 2 && marks < text.size() && text[marks] == kAllBits) ++marks;
  const std::size_t digits = std::max<std::size_t>(1, 3 * marks);
  if (text.size() < marks + digits) throw InvalidSample("this graph6 line is cut short");
  Index order = 0;
  for (const char c : text.substr(marks, digits)) order = order << 6 | (c - kZeroBits);
  text.remove_prefix(marks + digits);
  if (order > std::numeric_limits<Vertex>::max() ||
      ceil_div(order * (order - 1) / 2, 6) != std::ssize(text)) {
    throw InvalidSample("this graph6 line has the wrong length for {}",
                        counted(order, "vertex", "vertices"));
  }
  return order;
}

class Graph6Format final : public RecordFormat {
 public:
  Graph6Format(const Input& input, const ReadRequest& /*request*/) : file_(input.files[0]) {}

  [[nodiscard]] RecordStream records() const override {
    return line_records(file_, [](std::string_view line) { return line == kGraph6Header; });
  }

  void survey(const ReadRequest& /*request*/, Schema& schema) override {
    schema.contents.graphs = true;
  }

  void parse(std::string_view text, ParsedRecord& parsed, LabelTable& /*labels*/) const override {
    text = trim(text);
    if (text.starts_with(kGraph6Header)) text.remove_prefix(kGraph6Header.size());
    const Index order = take_order(text);
    parsed.vertex_labels.assign(order, kNoLabel);
    Index bit = 0;
    for (Vertex to = 1; to < order; ++to) {
      for (Vertex from = 0; from < to; ++from, ++bit) {
        if (((text[bit / 6] - kZeroBits) >> (5 - bit % 6) & 1) != 0)
          parsed.edges.push_back({from, to, kNoLabel});
      }
    }
  }

 private:
  InputFile file_;
};

bool starts_as_graph6(std::string_view start) {
  if (start.starts_with(kGraph6Header)) return true;
  // A short SMILES can pass for graph6, so it takes several lines, and one with a mark that no
  // SMILES has.
  std::vector<std::string_view> lines = split(trim(start), '\n');
  lines.resize(std::min<std::size_t>(lines.size(), 3));
  try {
    for (std::string_view line : lines) take_order(line = trim(line));
  } catch (const InvalidSample&) {
    return false;
  }
  return start.find_first_of("?^_`{}~") != std::string_view::npos;
}

}  // namespace

Format graph6_format() {
  return {.name = "graph6",
          .endings = {".g6", ".graph6"},
          .recognises = starts_as_graph6,
          .open = open_records_as<Graph6Format>};
}

}  // namespace gramtile
