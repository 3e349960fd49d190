#include "data/stored_dataset.hpp"

#include <fmt/format.h>

#include "data/targets.hpp"

namespace gramtile {
namespace {

/// By position, since a column's name may hold anything.
std::string column_array(Index position) { return fmt::format("/columns/{}", position); }

}  // namespace

void write_dataset(ResultFile& file, const Dataset& data, const ReaderOptions& reader) {
  write_samples(file, "/samples", data.samples, reader);
  const Axes samples{{"sample", data.size()}};
  std::vector<std::string> names;
  for (const auto* columns : {&data.targets, &data.columns}) {
    for (const Column& column : *columns) {
      const std::vector<std::string> cells = to_strings(file.comm().concatenate(column.cells));
      const std::string array = column_array(std::ssize(names));
      names.push_back(column.name);
      file.edit([&](Hdf5File& hdf5) {
        hdf5.write(array, samples, cells);
        hdf5.set_attribute(array, "task", task_name(column.task));
        hdf5.set_attribute(array, "group", column.group);
      });
    }
  }
  const std::vector<std::string> ids = all_ids(file.comm(), data);
  const std::vector<std::string> labels = data.labels.texts();
  file.edit([&](Hdf5File& hdf5) {
    hdf5.write("/ids", samples, ids);
    hdf5.write("/column_names", {{"column", std::ssize(names)}}, names);
    hdf5.write("/target_names", {{"target", std::ssize(data.targets)}},
               std::span(names).first(data.targets.size()));
    hdf5.write("/label_texts", {{"label", std::ssize(labels)}}, labels);
  });
}

std::vector<Column> StoredDataset::columns() const {
  std::vector<Column> columns;
  for (const std::string& name : file_.read_text("/column_names")) {
    const std::string array = column_array(std::ssize(columns));
    Column& column = columns.emplace_back(Column{name, file_.path()});
    column.group = file_.text_attribute(array, "group");
    for (const Task task : {Task::regression, Task::classification}) {
      if (file_.text_attribute(array, "task") == task_name(task)) column.task = task;
    }
  }
  return columns;
}

std::vector<std::string> StoredDataset::target_names() const {
  return file_.read_text("/target_names");
}

LabelTable StoredDataset::labels() const {
  LabelTable table;
  for (const std::string& text : file_.read_text("/label_texts")) table.intern(text);
  return table;
}

Texts StoredDataset::ids(Range rows) const { return to_texts(file_.read_text("/ids", rows)); }

Texts StoredDataset::cells(Index column, Range rows) const {
  return to_texts(file_.read_text(column_array(column), rows));
}

}  // namespace gramtile
