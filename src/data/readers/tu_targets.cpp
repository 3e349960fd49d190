#include "data/readers/tu_targets.hpp"

#include "core/errors.hpp"
#include "data/readers/tu_rows.hpp"
#include "parallel/fetch.hpp"

namespace gramtile {
namespace {

constexpr std::string_view kAttributes = "graph_attributes";
constexpr std::string_view kLabels = "graph_labels";

std::vector<Column> read_graph_attributes(const Communicator& comm, const LineShare& file) {
  std::vector<Column> columns;
  const Index width = for_each_tu_record(comm, file, [&](const Row& /*row*/, const auto& fields) {
    columns.resize(fields.size());
    for (std::size_t j = 0; j < fields.size(); ++j) columns[j].cells.add_row(fields[j]);
  });
  columns.resize(width);
  for (Index j = 0; j < width; ++j) {
    columns[j].name =
        width == 1 ? std::string(kAttributes) : fmt::format("{}_{}", kAttributes, j + 1);
    columns[j].source = file.name();
    columns[j].task = Task::regression;
  }
  return columns;
}

TuTargets rows_of(const LineShare& file) {
  TuTargets targets{.counted_in = Path(file.name()).filename(), .rows = file.rows()};
  file.for_each_row([&](const Row& row) { targets.lines.push_back(row.line); });
  return targets;
}

}  // namespace

Index for_each_tu_record(
    const Communicator& comm, const LineShare& file,
    const std::function<void(const Row&, const std::vector<std::string>&)>& visit) {
  Index width = 0;
  if (file.rows().mine().contains(0)) {
    file.for_each_row([&](const Row& row) {
      if (width == 0) width = std::ssize(tu_fields(row.text));
    });
  }
  width = comm.max(width);
  comm.together([&] {
    file.for_each_row([&](const Row& row) {
      const std::vector<std::string> fields = tu_fields(row.text);
      if (std::ssize(fields) != width) {
        file.refuse_row(row, fmt::format("this row has {}, but the first has {}",
                                         counted(std::ssize(fields), "value"), width));
      }
      visit(row, fields);
    });
  });
  return width;
}

std::optional<TuTargets> read_tu_targets(const Communicator& comm, const TuFiles& files) {
  std::optional<TuTargets> targets;
  if (files.graph_attributes) {
    const LineShare file(comm, *files.graph_attributes);
    targets = rows_of(file);
    targets->columns = read_graph_attributes(comm, file);
  }
  if (files.graph_labels) {
    const LineShare file(comm, *files.graph_labels);
    if (!targets) targets = rows_of(file);
    if (file.rows().size() != targets->rows.size()) {
      refuse("{} has {}, but {} has {}; both need one for each graph", file.name(),
             counted(file.rows().size(), "row"), targets->counted_in,
             with_commas(targets->rows.size()));
    }
    Texts cells;
    file.for_each_row([&](const Row& row) { cells.add_row(tu_label(row.text)); });
    const Fetch fetch(comm, file.rows(), indices(targets->rows.mine()));
    targets->columns.push_back(
        {std::string(kLabels), file.name(), Task::classification, fetch.ragged(cells)});
  }
  return targets;
}

void choose_tu_targets(const Communicator& comm, const std::optional<TuTargets>& targets,
                       const std::vector<std::string>& names, bool required, Dataset& data) {
  if (!targets) {
    if (names.empty() || !required) return;
    refuse("there is no target {}: the data set has neither {} nor {}", quote(names[0]), kLabels,
           kAttributes);
  }
  const Fetch fetch(comm, targets->rows, indices(data.samples.partition.mine()));
  data.lines = fetch.fixed(targets->lines);
  const std::string_view usual = targets->columns[0].name == kLabels ? kLabels : kAttributes;
  for (const std::string& name : names.empty() ? std::vector{std::string(usual)} : names) {
    const std::string wanted = lower_case(name);
    std::vector<std::string> others;
    for (const Column& column : targets->columns) {
      if (column.name == wanted || (wanted == kAttributes && column.name.starts_with(wanted))) {
        data.targets.push_back(
            {column.name, column.source, column.task, fetch.ragged(column.cells)});
      } else {
        others.push_back(column.name);
      }
    }
    if (required && others.size() == targets->columns.size()) {
      refuse("there is no target {}; the data set has: {}", quote(name), join(others));
    }
  }
}

}  // namespace gramtile
