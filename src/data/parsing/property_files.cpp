#include "data/parsing/property_files.hpp"

#include "core/errors.hpp"
#include "data/parsing/rows.hpp"
#include "parallel/fetch.hpp"

namespace gramtile {

void require_rows(const LineShare& file, const Described& described) {
  if (file.rows().size() == described.rows.size()) return;
  refuse("{} has {}, but {} has {}; it needs one for each", file.name(),
         counted(file.rows().size(), "row"), Path(described.counted_in).filename().string(),
         with_commas(described.rows.size()));
}

Buffer<Label> read_labels(const Communicator& comm, const std::optional<InputFile>& input,
                          const Described& described, LabelTable& table) {
  if (!input) return Buffer<Label>(described.rows.mine().size(), kNoLabel);
  const LineShare file(comm, *input);
  require_rows(file, described);
  Buffer<Label> labels;
  labels.reserve(file.rows().mine().size());
  file.for_each_row([&](const Row& row) { labels.push_back(table.intern(row_label(row.text))); });
  return repartition(comm, labels, file.rows(), described.rows);
}

Index for_each_record(
    const Communicator& comm, const LineShare& file,
    const std::function<void(const Row&, const std::vector<std::string>&)>& visit) {
  Index width = 0;
  Index filled = 0;
  Index seen = 0;  // once a row is filled to here, a wider one is an error
  file.for_each_row([&](const Row& row) {
    if (width == 0 && file.rows().mine().contains(0)) width = std::ssize(row_fields(row.text));
    if (filled == 0 || filled < seen) {
      seen = std::max(seen, std::ssize(row_fields(row.text)));
      filled = std::max(filled, std::ssize(row_values(row.text)));
    }
  });
  width = comm.max(width);
  // A column that is empty in every row comes from a last separator.
  filled = comm.max(filled);
  comm.together([&] {
    file.for_each_row([&](const Row& row) {
      std::vector<std::string> fields = row_fields(row.text);
      if (std::ssize(fields) != width) {
        file.refuse_row(row, fmt::format("this row has {}, but the first has {}",
                                         counted(std::ssize(fields), "value"), width));
      }
      fields.resize(filled);
      visit(row, fields);
    });
  });
  return filled;
}

void GraphColumns::add(const Communicator& comm, const LineShare& file,
                       std::vector<Column> columns) {
  if (counted_in_.empty()) {
    counted_in_ = file.name();
    rows_ = file.rows();
    file.for_each_row([&](const Row& row) { lines_.push_back(row.line); });
  }
  require_rows(file, {rows_, counted_in_});
  const Fetch fetch(comm, file.rows(), indices(rows_.mine()));
  for (Column& column : columns) {
    column.source = file.name();
    column.cells = fetch.ragged(column.cells);
    columns_.push_back(std::move(column));
  }
}

void GraphColumns::add_fields(const Communicator& comm, const InputFile& input,
                              const std::string& name, Task task, EmptyCells empty_cells) {
  const LineShare file(comm, input, empty_cells);
  std::vector<Column> columns;
  const Index width = for_each_record(comm, file, [&](const Row& /*row*/, const auto& fields) {
    columns.resize(fields.size());
    for (std::size_t j = 0; j < fields.size(); ++j) columns[j].cells.add_row(fields[j]);
  });
  columns.resize(width);
  for (Index j = 0; j < width; ++j) {
    columns[j].name = width == 1 ? name : fmt::format("{}_{}", name, j + 1);
    columns[j].group = name;
    columns[j].task = task;
  }
  add(comm, file, std::move(columns));
}

void GraphColumns::add_classes(const Communicator& comm, const InputFile& input,
                               const std::string& name) {
  const LineShare file(comm, input);
  Column column{.name = name, .task = Task::classification, .group = name};
  file.for_each_row([&](const Row& row) { column.cells.add_row(row_label(row.text)); });
  add(comm, file, {column});
}

std::optional<Described> GraphColumns::described() const {
  if (counted_in_.empty()) return std::nullopt;
  return Described{rows_, counted_in_};
}

void GraphColumns::describe(Schema& schema) const {
  for (const Column& column : columns_) {
    schema.columns.push_back({column.name, column.source, column.task, column.group});
  }
  if (!columns_.empty()) schema.usual_targets = {columns_[0].group};
}

void GraphColumns::deliver(const Communicator& comm, std::span<const WantedColumn> wanted,
                           Dataset& data) const {
  if (counted_in_.empty()) return;
  const Fetch fetch(comm, rows_, indices(data.samples.partition.mine()));
  data.lines = fetch.fixed(lines_);
  for (const WantedColumn& each : wanted) {
    const Column& column = columns_[each.position];
    data.columns.push_back(
        {column.name, column.source, column.task, column.group, fetch.ragged(column.cells)});
  }
}

}  // namespace gramtile
