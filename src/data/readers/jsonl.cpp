// JSON Lines of NetworkX node-link objects, one graph a line.
#include <map>
#include <nlohmann/json.hpp>

#include "core/errors.hpp"
#include "core/text.hpp"
#include "data/parsing/formats.hpp"
#include "data/parsing/record_format.hpp"

namespace gramtile {
namespace {

using Json = nlohmann::json;

/// Checks the depth, and turns the bare `NaN` that Python writes for a missing value into null.
std::string strict_json(std::string_view text) {
  std::string strict;
  strict.reserve(text.size());
  Index depth = 0;
  bool in_string = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (!in_string && text.substr(i, 3) == "NaN") {
      strict += "null";
      i += 2;
      continue;
    }
    strict += c;
    if (in_string && c == '\\' && i + 1 < text.size()) strict += text[++i];
    if (c == '"') in_string = !in_string;
    if (in_string) continue;
    if (c == ']' || c == '}') --depth;
    if ((c == '[' || c == '{') && ++depth > kDeepestMarkup) {
      refuse("this JSON passes the limit of {} levels of nesting", kDeepestMarkup);
    }
  }
  return strict;
}

/// A value as a cell or a label. A list reads as a TUDataset's row of several values does.
std::string text_of(const Json& value) {
  if (value.is_null()) return "";
  if (value.is_string()) return std::string(trim(value.get_ref<const std::string&>()));
  if (!value.is_array()) return value.dump();
  std::vector<std::string> parts;
  for (const Json& part : value) parts.push_back(canonical_value(text_of(part)));
  return join(parts);
}

/// The member of this lower-case name in any letter case, or null.
const Json& member(const Json& object, const std::string& name) {
  static const Json null;
  if (!object.is_object()) return null;
  if (const auto exact = object.find(name); exact != object.end()) return *exact;
  for (auto each = object.begin(); each != object.end(); ++each) {
    if (each.key().size() == name.size() && lower_case(each.key()) == name) return *each;
  }
  return null;
}

Label label_of(const Json& item, std::span<const std::string> keys, LabelTable& labels) {
  for (const std::string& key : keys) {
    if (const Json& value = member(item, key); !value.is_null())
      return labels.intern(text_of(value));
  }
  return kNoLabel;
}

void add_attributes(const Json& values, std::vector<double>& attributes) {
  // Iterating over a single number gives that number.
  for (const Json& value : values) {
    const std::optional<double> number = parse_number(text_of(value));
    if (!number)
      throw InvalidSample("the vertex attribute {} is not a finite number", quote(value.dump()));
    attributes.push_back(*number);
  }
}

/// Numbers vertices by their ids. NetworkX keeps 1 and "1" apart, but files that have passed
/// through other tools mix them.
class VertexIds {
 public:
  void add(const Json& id) {
    const auto vertex = narrow<Vertex>(exact_.size());
    if (!exact_.emplace(id, vertex).second)
      throw InvalidSample("two nodes have the id {}", quote(text_of(id)));
    by_text_.emplace(canonical_value(text_of(id)), vertex);
  }

  [[nodiscard]] Vertex find(const Json& id) const {
    if (id.is_null()) throw InvalidSample("an edge lacks its source or its target");
    if (const auto found = exact_.find(id); found != exact_.end()) return found->second;
    const auto found = by_text_.find(canonical_value(text_of(id)));
    if (found == by_text_.end())
      throw InvalidSample("an edge ends at {}, which is no node's id", quote(text_of(id)));
    return found->second;
  }

 private:
  std::map<Json, Vertex> exact_;
  std::map<std::string, Vertex> by_text_;
};

class JsonLinesFormat final : public RecordFormat {
 public:
  JsonLinesFormat(const Input& input, const ReadRequest& request)
      : file_(input.files[0]),
        vertex_keys_(label_keys(request.options.reader.vertex_labels, "node_label")),
        edge_keys_(label_keys(request.options.reader.edge_labels, "edge_label")) {}

  [[nodiscard]] RecordStream records() const override { return line_records(file_); }

  void parse(std::string_view text, ParsedRecord& parsed, LabelTable& labels) const override {
    const Json graph = Json::parse(strict_json(text), nullptr, false);
    if (!graph.is_object()) {
      throw InvalidSample("{} is not a whole JSON object; write each graph on one line",
                          quote(trim(text)));
    }
    if (const Json& fields = member(graph, "graph"); fields.is_object()) {
      for (const auto& field : fields.items())
        parsed.add_field(field.key(), text_of(field.value()));
    }
    const Json& nodes = member(graph, "nodes");
    const Json& edges = member(graph, member(graph, "edges").is_null() ? "links" : "edges");
    if (!nodes.is_array() || !edges.is_array()) {
      throw InvalidSample("a graph needs the lists 'nodes', and 'edges' or 'links'");
    }
    const VertexIds ids = read_nodes(nodes, parsed, labels);
    for (const Json& edge : edges) {
      parsed.edges.push_back({ids.find(member(edge, "source")), ids.find(member(edge, "target")),
                              label_of(edge, edge_keys_, labels)});
    }
  }

 private:
  VertexIds read_nodes(const Json& nodes, ParsedRecord& parsed, LabelTable& labels) const {
    VertexIds ids;
    for (const Json& node : nodes) {
      if (!node.is_object())
        throw InvalidSample("a node is {}, not an object with an 'id'", quote(node.dump()));
      // Without ids, edges give positions, as old versions of NetworkX wrote them.
      const Json& id = member(node, "id");
      ids.add(id.is_null() ? Json(parsed.vertex_labels.size()) : id);
      parsed.vertex_labels.push_back(label_of(node, vertex_keys_, labels));
      const Json& attributes = member(node, "attributes");
      if (attributes.size() != member(nodes[0], "attributes").size()) {
        throw InvalidSample("its nodes have different numbers of attributes");
      }
      add_attributes(attributes, parsed.attributes);
    }
    return ids;
  }

  InputFile file_;
  std::vector<std::string> vertex_keys_;
  std::vector<std::string> edge_keys_;
};

}  // namespace

Format jsonl_format() {
  return {.name = "jsonl",
          .endings = {".jsonl", ".ndjson", ".json"},
          .recognises = [](std::string_view start) { return trim(start).starts_with("{\""); },
          .has_label_keys = true,
          .builds_from_cells = true,
          .open = open_records_as<JsonLinesFormat>};
}

}  // namespace gramtile
