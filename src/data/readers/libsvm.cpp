// LIBSVM's text format: a target and then `index:value` pairs, one sparse vector a line. Indices
// are kept as they are written, so files that count from 0 and from 1 both read.
#include "core/text.hpp"
#include "data/parsing/formats.hpp"
#include "data/parsing/record_format.hpp"

namespace gramtile {
namespace {

std::vector<std::string_view> libsvm_words(std::string_view line) {
  return split_at_blanks(line.substr(0, line.find('#')));
}

std::optional<Coordinate> parse_pair(std::string_view word) {
  const std::size_t colon = word.find(':');
  if (colon == std::string_view::npos) return std::nullopt;
  const Index index = parse_integer(word.substr(0, colon)).value_or(-1);
  const std::optional<double> value = parse_number(word.substr(colon + 1));
  if (index < 0 || !value) return std::nullopt;
  return Coordinate{index, *value};
}

class LibsvmFormat final : public RecordFormat {
 public:
  LibsvmFormat(const Input& input, const ReadRequest& /*request*/) : file_(input.files[0]) {}

  [[nodiscard]] RecordStream records() const override {
    return line_records(file_, [](std::string_view line) { return line.starts_with('#'); });
  }

  void survey(const ReadRequest& /*request*/, Schema& schema) override {
    schema.contents.vectors = true;
    schema.columns = {{"target", file_.name()}};
    schema.usual_targets = {"target"};
  }

  void parse(std::string_view text, ParsedRecord& parsed, LabelTable& /*labels*/) const override {
    const std::vector<std::string_view> words = libsvm_words(text);
    const bool has_target = !words.empty() && words[0].find(':') == std::string_view::npos;
    if (has_target) parsed.cells.emplace_back(words[0]);
    for (const std::string_view word : std::span(words).subspan(has_target ? 1 : 0)) {
      if (word.starts_with("qid:")) continue;
      const std::optional<Coordinate> pair = parse_pair(word);
      if (!pair)
        throw InvalidSample("{} is not an index and a finite value, such as 3:0.5", quote(word));
      parsed.vector.push_back(*pair);
    }
    std::ranges::sort(parsed.vector, {}, &Coordinate::index);
    const auto twice = std::ranges::adjacent_find(parsed.vector, {}, &Coordinate::index);
    if (twice != parsed.vector.end())
      throw InvalidSample("the index {} is given twice", twice->index);
    std::erase_if(parsed.vector, [](const Coordinate& entry) { return entry.value == 0; });
  }

 private:
  InputFile file_;
};

bool starts_as_libsvm(std::string_view start) {
  for (const std::string_view line : split(start, '\n')) {
    const std::vector<std::string_view> words = libsvm_words(line);
    if (words.size() >= 2) return parse_pair(words[1]) || words[1].starts_with("qid:");
  }
  return false;
}

}  // namespace

Format libsvm_format() {
  return {.name = "libsvm",
          .endings = {".libsvm", ".svm", ".svmlight"},
          .recognises = starts_as_libsvm,
          .open = open_records_as<LibsvmFormat>};
}

}  // namespace gramtile
