#include "data/parsing/record_format.hpp"

#include "core/errors.hpp"
#include "core/text.hpp"
#include "data/input/line_reader.hpp"

namespace gramtile {

RecordStream line_records(const InputFile& file, bool (*is_comment)(std::string_view)) {
  return [lines = std::make_shared<LineReader>(file), is_comment](Record& record) {
    while (lines->next(record.text)) {
      record.line = lines->number();
      const std::string_view text = trim(record.text);
      if (!text.empty() && (is_comment == nullptr || !is_comment(text))) return true;
    }
    return false;
  };
}

void RecordFormat::survey(const ReadRequest& request, Schema& schema) {
  constexpr Index kSurveyed = 1000;
  schema.contents.graphs = true;
  std::set<std::string> seen;
  std::set<std::string> awaited;
  for (const std::string& name : request.named_columns()) {
    if (!request.may_lack.contains(name) && name.find(':') == std::string::npos)
      awaited.insert(lower_case(name));
  }
  bool seen_vertex = false;
  bool seen_sample = false;
  std::string problem = schema.name + " holds no samples";
  const RecordStream stream = records();
  LabelTable labels;
  Record record;
  // A field may be absent from many records, so the search goes on while one is awaited.
  for (Index count = 0;
       (count < kSurveyed || !awaited.empty() || request.keep_all) && stream(record); ++count) {
    ParsedRecord parsed;
    try {
      parse(record.text, parsed, labels);
      seen_sample = true;
    } catch (const InvalidSample& invalid) {
      parsed.vertex_labels.clear();
      if (count == 0)
        problem = fmt::format("{}, line {}: {}", schema.name, record.line, invalid.what());
    } catch (const Error& error) {
      refuse("{}, line {}: {}", schema.name, record.line, error.what());
    }
    for (const std::string& name : parsed.names) {
      if (seen.insert(lower_case(name)).second) schema.columns.push_back({name, schema.name});
      awaited.erase(lower_case(name));
    }
    if (seen_vertex || parsed.vertex_labels.empty()) continue;
    seen_vertex = true;
    schema.contents.attribute_count =
        std::ssize(parsed.attributes) / std::ssize(parsed.vertex_labels);
  }
  // That it has no columns would be true, and no help.
  if (!seen_sample && !stream(record)) refuse("{}", problem);
}

std::vector<std::string> label_keys(const std::string& choice, const std::string& own_name) {
  if (is_label_key(choice)) return {lower_case(choice)};
  if (choice == "given") return {"label", own_name};
  return {};
}

}  // namespace gramtile
