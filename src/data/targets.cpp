#include "data/targets.hpp"

#include <cmath>
#include <map>
#include <set>

#include "core/errors.hpp"
#include "core/text.hpp"

namespace gramtile {
namespace {

constexpr double kMissing = std::numeric_limits<double>::quiet_NaN();

[[noreturn]] void refuse_cell(const Dataset& data, const Column& column, Index row,
                              std::string_view remedy) {
  refuse("{}, line {}: the target {} is {}, which is not a number; {}", column.source,
         data.lines[row], quote(column.name), quote(text_at(column.cells, row)), remedy);
}

/// The task that a column's cells suggest. Collective.
Task suggested_task(const Communicator& comm, const Dataset& data, const Column& column) {
  std::optional<Index> first_word;
  Index numbers_less_words = 0;
  std::set<double> first_values;  // three are enough to rule out "exactly two"
  for (Index row = 0; row < column.cells.size(); ++row) {
    const std::string_view cell = text_at(column.cells, row);
    if (is_missing(cell)) continue;
    const std::optional<double> number = parse_number(cell);
    numbers_less_words += number ? 1 : -1;
    if (!number && !first_word) first_word = row;
    if (number && first_values.size() < 3) first_values.insert(*number);
  }
  const bool mostly_numbers = comm.sum(numbers_less_words) > 0;
  comm.together([&] {
    if (!mostly_numbers || !first_word) return;
    refuse_cell(data, column, *first_word,
                "most of the column is, so correct or empty that cell, or pass --task "
                "classification");
  });
  if (column.task != Task::automatic) return column.task;
  if (comm.any(first_word.has_value())) return Task::classification;

  const auto seen = comm.concatenate(std::vector(first_values.begin(), first_values.end()));
  const std::set<double> values(seen.begin(), seen.end());
  const bool whole = std::ranges::all_of(values, [](double v) { return v == std::floor(v); });
  return values.size() == 2 && whole ? Task::classification : Task::regression;
}

Task common_task(const Communicator& comm, const Dataset& data) {
  Task task = Task::automatic;
  for (const Column& column : data.targets) {
    const Task suggested = suggested_task(comm, data, column);
    if (task != Task::automatic && suggested != task) {
      refuse("the target {} suggests {}, but {} suggests {}; choose with --task, or fit them apart",
             quote(data.targets[0].name), task_name(task), quote(column.name),
             task_name(suggested));
    }
    task = suggested;
  }
  return task == Task::automatic ? Task::regression : task;
}

std::vector<std::string> sorted_classes(const Communicator& comm, const Dataset& data) {
  std::map<std::string, std::string> spellings;
  for (const Column& column : data.targets) {
    // Column by column and in order of appearance, so that the spelling kept is the first.
    std::set<std::string_view> seen;
    Texts mine;
    for (Index row = 0; row < column.cells.size(); ++row) {
      const std::string_view cell = text_at(column.cells, row);
      if (!is_missing(cell) && seen.insert(cell).second) mine.add_row(cell);
    }
    for (const std::string& cell : to_strings(comm.concatenate(mine))) {
      spellings.try_emplace(canonical_value(cell), cell);
    }
  }
  std::vector<std::string> classes;
  classes.reserve(spellings.size());
  for (const auto& [canonical, spelling] : spellings) classes.push_back(spelling);
  if (std::ranges::all_of(classes,
                          [](const auto& name) { return parse_number(name).has_value(); })) {
    std::ranges::stable_sort(classes, {}, parse_number);
  }
  return classes;
}

}  // namespace

bool is_missing(std::string_view cell) {
  if (!cell.empty() && is_digit(cell[0])) return false;
  const std::string word = lower_case(trim(cell));
  // `Na` is sodium.
  if (word == "na") return trim(cell) != "Na";
  return word.empty() || word == "n/a" || word == "#n/a" || word == "nan" || word == "null";
}

std::optional<Index> find_class(std::span<const std::string> classes, std::string_view name) {
  const auto found = std::ranges::find(classes, canonical_value(name), canonical_value);
  if (found == classes.end()) return std::nullopt;
  return found - classes.begin();
}

std::string task_name(Task task) {
  if (task == Task::automatic) return "auto";
  return task == Task::regression ? "regression" : "classification";
}

Targets resolve_targets(const Communicator& comm, const Dataset& data, Task task) {
  Targets targets;
  targets.task = task == Task::automatic ? common_task(comm, data) : task;
  for (const Column& column : data.targets) targets.names.push_back(column.name);

  std::map<std::string, double> positions;
  if (targets.task == Task::classification) targets.classes = sorted_classes(comm, data);
  for (const std::string& name : targets.classes) {
    positions.emplace(canonical_value(name), positions.size());
  }
  const auto value_of = [&](const Column& column, Index row) {
    const std::string_view cell = text_at(column.cells, row);
    if (is_missing(cell)) return kMissing;
    if (targets.task == Task::classification) return positions.at(canonical_value(cell));
    if (const std::optional<double> number = parse_number(cell)) return *number;
    refuse_cell(data, column, row, "correct or empty that cell, or pass --task classification");
  };
  Table mine(data.samples.local_size(), targets.count());
  comm.together([&] {
    for (Index row = 0; row < mine.rows(); ++row) {
      for (Index j = 0; j < mine.columns(); ++j) mine(row, j) = value_of(data.targets[j], row);
    }
  });
  targets.values = Table(data.size(), targets.count(), comm.concatenate(mine.values()));
  return targets;
}

void write_targets(Hdf5File& file, const Targets& targets) {
  if (targets.count() == 0) return;
  // Classes that are numbers are stored as themselves, which is what a script expects to find.
  const bool numbers = std::ranges::all_of(
      targets.classes, [](const std::string& name) { return parse_number(name).has_value(); });
  Table stored = targets.values;
  if (targets.task == Task::classification) {
    file.write("/classes", {{"class", std::ssize(targets.classes)}}, targets.classes);
    for (double& value : stored.values()) {
      if (!numbers || std::isnan(value)) continue;
      value = parse_number(targets.classes[static_cast<Index>(value)]).value_or(kMissing);
    }
  }
  file.write("/targets", {{"sample", stored.rows()}, {"target", stored.columns()}},
             stored.values());
  file.set_attribute("/targets", "task", task_name(targets.task));
  file.set_attribute("/targets", "coding", numbers ? "value" : "class_index");
  file.write("/target_names", {{"target", targets.count()}}, targets.names);
}

}  // namespace gramtile
