#include "data/tu_writer.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <functional>

#include "core/text.hpp"
#include "data/parsing/rows.hpp"

namespace gramtile {
namespace {

/// Writes the text that `add(text, i)` makes for each local sample, in rank order. Collective.
void write_rows(const Communicator& comm, const Dataset& data, const Path& path,
                const std::function<void(std::string&, Index)>& add) {
  std::string text;
  for (Index i = 0; i < data.samples.local_size(); ++i) add(text, i);
  const Index start = Partition::as_held(comm, std::ssize(text)).mine().begin;
  comm.together([&] {
    const File file(path, File::Mode::create);
    file.write(start, text);
    file.sync();
  });
}

std::string target_row(const Dataset& data, Task task, Index sample) {
  std::vector<std::string> cells;
  for (const Column& column : data.targets) {
    if (column.task != task) continue;
    const std::string cell(text_at(column.cells, sample));
    if (cell.empty()) {
      cells.emplace_back("NaN");
    } else {
      cells.push_back(row_label(cell) == cell ? cell : '"' + cell + '"');
    }
  }
  return join(cells) + '\n';
}

}  // namespace

void write_tu(const Communicator& comm, const Dataset& data, const Path& folder,
              const std::string& name) {
  const auto write = [&](std::string_view part, const auto& add) {
    write_rows(comm, data, folder / fmt::format("{}_{}.txt", name, part), add);
  };
  const Graphs& graphs = data.samples.graphs;
  const Index first_graph = data.samples.partition.mine().begin + 1;
  const Index first_vertex =
      Partition::as_held(comm, std::ssize(graphs.labels.values)).mine().begin + 1;

  write("graph_indicator", [&](std::string& text, Index i) {
    const std::string row = fmt::format("{}\n", first_graph + i);
    for (Index v = 0; v < graphs[i].vertex_count(); ++v) text += row;
  });
  // In quotes where the reader would otherwise take it for a row of values, or skip it.
  const auto row_of = [&](Label label) {
    const std::string text = data.labels.text(label);
    const bool plain = !text.empty() && row_label(text) == text;
    return (plain ? text : '"' + text + '"') + '\n';
  };
  if (distinct_vertex_labels(comm, data.samples) != std::vector{kNoLabel}) {
    write("node_labels", [&](std::string& text, Index i) {
      for (const Label label : graphs.labels[i]) text += row_of(label);
    });
  }
  write("A", [&](std::string& text, Index i) {
    const Index base = first_vertex + graphs.labels.offsets[i];
    for (const Edge& edge : graphs.edges[i]) {
      fmt::format_to(std::back_inserter(text), "{0}, {1}\n{1}, {0}\n", base + edge.from,
                     base + edge.to);
    }
  });
  if (distinct_edge_labels(comm, data.samples) != std::vector{kNoLabel}) {
    write("edge_labels", [&](std::string& text, Index i) {
      for (const Edge& edge : graphs.edges[i]) text += row_of(edge.label) + row_of(edge.label);
    });
  }
  if (const Index width = data.samples.contents.attribute_count; width > 0) {
    write("node_attributes", [&](std::string& text, Index i) {
      for (auto rest = graphs.attributes[i]; !rest.empty(); rest = rest.subspan(width)) {
        text += fmt::format("{}\n", fmt::join(rest.first(width), ", "));
      }
    });
  }
  for (const Task task : {Task::classification, Task::regression}) {
    if (std::ranges::count(data.targets, task, &Column::task) == 0) continue;
    write(task == Task::classification ? "graph_labels" : "graph_attributes",
          [&](std::string& text, Index i) { text += target_row(data, task, i); });
  }
}

}  // namespace gramtile
