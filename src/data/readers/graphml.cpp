// GraphML: one file of one or many graphs, or a folder of such files. A record is one graph
// together with the key declarations of its file. pugixml resolves no external entity, and reads no
// other file.
#include <deque>
#include <map>
#include <pugixml.hpp>
#include <sstream>

#include "core/errors.hpp"
#include "core/text.hpp"
#include "data/input/line_reader.hpp"
#include "data/parsing/formats.hpp"
#include "data/parsing/record_format.hpp"
#include "data/parsing/rows.hpp"

namespace gramtile {
namespace {

using Node = pugi::xml_node;

/// An element's name without its namespace prefix, in lower case.
std::string tag(const Node& node) {
  const std::string_view name = node.name();
  return lower_case(name.substr(name.find(':') + 1));
}

std::string text_in(const Node& node) {
  std::string text;
  for (const Node& child : node.children()) text += child.value();
  return std::string(trim(text));
}

/// One file, parsed whole and given out graph by graph.
class GraphmlFile {
 public:
  explicit GraphmlFile(const InputFile& file) {
    std::string line;
    for (LineReader lines(file); lines.next(line);) {
      line_starts_.push_back(std::ssize(text_));
      text_.append(line).push_back('\n');
    }
    const pugi::xml_parse_result result = document_.load_buffer_inplace(
        text_.data(), text_.size(), pugi::parse_default, pugi::encoding_utf8);
    if (result.status != pugi::status_ok) {
      refuse("{}, line {}: this is not well-formed XML: {}", file.name(), line_at(result.offset),
             lower_case(result.description()));
    }
    const Node root = document_.document_element();
    if (tag(root) != "graphml")
      refuse("{} is XML, but its root is {}, not 'graphml'", file.name(), quote(root.name()));
    require_shallow(root, 1, file);
    std::ostringstream keys;
    for (const Node& child : root.children()) {
      if (tag(child) == "key") child.print(keys, "", pugi::format_raw);
      if (tag(child) == "graph") graphs_.push_back(child);
    }
    keys_ = keys.str();
    if (graphs_.empty()) refuse("{} has no 'graph' element", file.name());
  }

  bool next(Record& record) {
    if (graphs_.empty()) return false;
    std::ostringstream graph;
    graphs_.front().print(graph, "", pugi::format_raw);
    record.text = "<graphml>" + keys_ + graph.str() + "</graphml>";
    record.line = line_at(graphs_.front().offset_debug());
    graphs_.pop_front();
    return true;
  }

 private:
  [[nodiscard]] Index line_at(Index offset) const {
    return std::max<Index>(1,
                           std::ranges::upper_bound(line_starts_, offset) - line_starts_.begin());
  }

  void require_shallow(const Node& node, Index depth, const InputFile& file) const {
    if (depth > kDeepestMarkup) {
      refuse("{}, line {}: this XML passes the limit of {} levels of nesting", file.name(),
             line_at(node.offset_debug()), kDeepestMarkup);
    }
    for (const Node& child : node.children()) {
      if (child.type() == pugi::node_element) require_shallow(child, depth + 1, file);
    }
  }

  std::string text_;
  std::vector<Index> line_starts_;
  pugi::xml_document document_;
  std::string keys_;
  std::deque<Node> graphs_;
};

/// The declared attributes of one kind of element.
class Attributes {
 public:
  Attributes(const Node& root, std::string_view element) {
    for (const Node& key : root.children()) {
      const std::string applies_to = lower_case(key.attribute("for").as_string("all"));
      if (tag(key) != "key" || (applies_to != element && applies_to != "all")) continue;
      if (!key.attribute("yfiles.type").empty()) continue;  // how yEd draws it
      const char* const id = key.attribute("id").value();
      Declared& declared =
          declared_.emplace_back(Declared{id, key.attribute("attr.name").as_string(id)});
      for (const Node& child : key.children()) {
        if (tag(child) == "default") declared.fallback = text_in(child);
      }
    }
  }

  /// The value that an element has for the first declared of these lower-case names, or nothing.
  [[nodiscard]] std::string value(const Node& element, std::span<const std::string> names) const {
    for (const std::string& name : names) {
      // NetworkX declares a name once for each type that its values have.
      std::optional<std::string> fallback;
      for (const Declared& declared : declared_) {
        if (declared.name.size() != name.size() || lower_case(declared.name) != name) continue;
        const Node data = element.find_child_by_attribute("key", declared.id.c_str());
        if (!data.empty()) return text_in(data);
        if (fallback.value_or("").empty()) fallback = declared.fallback;
      }
      if (fallback) return *fallback;
    }
    return "";
  }

  void add_fields(const Node& element, ParsedRecord& parsed) const {
    for (const Declared& declared : declared_) {
      parsed.add_field(declared.name, value(element, std::array{lower_case(declared.name)}));
    }
  }

 private:
  struct Declared {
    std::string id;
    std::string name;
    std::string fallback;
  };
  std::vector<Declared> declared_;
};

/// The nodes and edges of a graph, and of the graphs nested in its nodes, as yEd's groups are.
void collect(const Node& parent, std::vector<Node>& nodes, std::vector<Node>& edges) {
  for (const Node& child : parent.children()) {
    const std::string name = tag(child);
    if (name == "hyperedge") throw InvalidSample("it has a hyperedge, which a simple graph cannot");
    if (name == "edge") edges.push_back(child);
    if (name == "node") nodes.push_back(child);
    if (name == "node" || name == "graph") collect(child, nodes, edges);
  }
}

void add_listed_numbers(std::string_view list, std::vector<double>& numbers) {
  if (list.starts_with('[') && list.ends_with(']')) list = trim(list.substr(1, list.size() - 2));
  if (list.empty()) return;
  for (const std::string& field : row_fields(list)) {
    const std::optional<double> number = parse_number(field);
    if (!number)
      throw InvalidSample("the vertex attribute {} is not a finite number", quote(field));
    numbers.push_back(*number);
  }
}

class GraphmlFormat final : public RecordFormat {
 public:
  GraphmlFormat(const Input& input, const ReadRequest& request)
      : files_(input.files),
        vertex_keys_(label_keys(request.options.reader.vertex_labels, "node_label")),
        edge_keys_(label_keys(request.options.reader.edge_labels, "edge_label")) {}

  [[nodiscard]] RecordStream records() const override {
    return
        [this, file = std::shared_ptr<GraphmlFile>(), opened = Index{0}](Record& record) mutable {
          while (!file || !file->next(record)) {
            if (opened == std::ssize(files_)) return false;
            file = std::make_shared<GraphmlFile>(files_[opened++]);
          }
          record.file = opened - 1;
          require_record_size(std::ssize(record.text), files_[record.file].name(), record.line);
          return true;
        };
  }

  void parse(std::string_view text, ParsedRecord& parsed, LabelTable& labels) const override {
    pugi::xml_document document;
    document.load_buffer(text.data(), text.size(), pugi::parse_default, pugi::encoding_utf8);
    const Node root = document.document_element();
    const Node graph = root.last_child();
    Attributes(root, "graph").add_fields(graph, parsed);
    parsed.add_field(std::string(kTitleField), graph.attribute("id").value());

    std::vector<Node> nodes;
    std::vector<Node> edges;
    collect(graph, nodes, edges);
    const std::map<std::string_view, Vertex> vertices =
        read_nodes(nodes, Attributes(root, "node"), parsed, labels);
    const auto end_of = [&](const Node& edge, const char* end) {
      const std::string_view id = trim(edge.attribute(end).value());
      const auto found = vertices.find(id);
      if (found == vertices.end())
        throw InvalidSample("an edge's {} is {}, which is no node's id", end, quote(id));
      return found->second;
    };
    const Attributes attributes(root, "edge");
    for (const Node& edge : edges) {
      parsed.edges.push_back({end_of(edge, "source"), end_of(edge, "target"),
                              labels.intern(attributes.value(edge, edge_keys_))});
    }
  }

 private:
  std::map<std::string_view, Vertex> read_nodes(std::span<const Node> nodes,
                                                const Attributes& attributes, ParsedRecord& parsed,
                                                LabelTable& labels) const {
    const std::array<std::string, 1> numbers_key{"attributes"};
    std::map<std::string_view, Vertex> vertices;
    std::size_t width = 0;
    for (const Node& node : nodes) {
      const std::string_view id = trim(node.attribute("id").value());
      if (!vertices.emplace(id, narrow<Vertex>(vertices.size())).second)
        throw InvalidSample("two nodes have the id {}", quote(id));
      parsed.vertex_labels.push_back(labels.intern(attributes.value(node, vertex_keys_)));
      add_listed_numbers(attributes.value(node, numbers_key), parsed.attributes);
      if (vertices.size() == 1) width = parsed.attributes.size();
      if (parsed.attributes.size() != width * vertices.size())
        throw InvalidSample("its nodes have different numbers of attributes");
    }
    return vertices;
  }

  std::vector<InputFile> files_;
  std::vector<std::string> vertex_keys_;
  std::vector<std::string> edge_keys_;
};

std::vector<InputFile> gather_graphml(const Input& input) {
  std::vector<InputFile> files = input.files;
  std::erase_if(files,
                [](const InputFile& file) { return !file.plain_name().ends_with(".graphml"); });
  return files;
}

}  // namespace

Format graphml_format() {
  return {.name = "graphml",
          .endings = {".graphml", ".graphmlz"},
          .recognises =
              [](std::string_view start) {
                return trim(start).starts_with("<?xml") || trim(start).starts_with("<graphml");
              },
          .gather = gather_graphml,
          .has_label_keys = true,
          .builds_from_cells = true,
          .open = open_records_as<GraphmlFormat>};
}

}  // namespace gramtile
