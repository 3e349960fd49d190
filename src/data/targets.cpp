#include "data/targets.hpp"

#include <cctype>
#include <cmath>
#include <map>
#include <set>

#include "core/errors.hpp"
#include "core/text.hpp"

namespace gramtile {
namespace {

[[noreturn]] void refuse_cell(const Dataset& data, const Column& column, Index row,
                              std::string_view remedy) {
  const std::string place = data.lines[row] > 0 ? fmt::format("line {}", data.lines[row])
                                                : "sample " + quote(text_at(data.ids, row));
  refuse("{}, {}: the target {} is {}, which is not a number; {}", column.source, place,
         quote(column.name), quote(text_at(column.cells, row)), remedy);
}

/// A number as people decorate it: `12%`, `$5`, `<0.1`, `3.5 nM`. A column of these is not classes.
bool is_decorated_number(std::string_view cell) {
  const std::size_t first = cell.find_first_of("0123456789");
  if (first == std::string_view::npos) return false;
  const auto is_letter = [](char c) { return std::isalpha(static_cast<unsigned char>(c)) != 0; };
  const std::string_view number = cell.substr(0, cell.find_last_of(' '));
  return first < number.size() ? std::ranges::none_of(number, is_letter)
                               : std::ranges::none_of(cell, is_letter);
}

/// What a column's cells look like. `two_values` can serve either task, and `nothing` has fewer.
enum class Suggestion { numbers, classes, two_values, nothing };

/// Collective.
Suggestion suggested_task(const Communicator& comm, const Dataset& data, const Column& column) {
  std::optional<Index> first_word;
  Index numbers_less_words = 0;
  std::set<double> first_values;  // three are enough to rule out "exactly two"
  for (Index row = 0; row < column.cells.size(); ++row) {
    const std::string_view cell = text_at(column.cells, row);
    if (is_missing(cell)) continue;
    const std::optional<double> number = parse_number(cell);
    const bool decorated = column.task == Task::automatic && !number && is_decorated_number(cell);
    numbers_less_words += number || decorated ? 1 : -1;
    if (!number && !first_word) first_word = row;
    if (number && first_values.size() < 3) first_values.insert(*number);
  }
  const bool mostly_numbers = comm.sum(numbers_less_words) > 0;
  comm.together([&] {
    if (!mostly_numbers || !first_word) return;
    refuse_cell(data, column, *first_word,
                "the column looks like numbers, so correct or empty that cell, or pass --task "
                "classification");
  });
  if (column.task == Task::regression) return Suggestion::numbers;
  if (column.task == Task::classification || comm.any(first_word.has_value()))
    return Suggestion::classes;

  const auto seen = comm.concatenate(std::vector(first_values.begin(), first_values.end()));
  const std::set<double> values(seen.begin(), seen.end());
  const bool whole = std::ranges::all_of(values, [](double v) { return v == std::floor(v); });
  if (!whole || values.size() > 2) return Suggestion::numbers;
  return values.size() == 2 ? Suggestion::two_values : Suggestion::nothing;
}

Task common_task(const Communicator& comm, const Dataset& data) {
  const Column* regression = nullptr;
  const Column* words = nullptr;
  bool any_classes = false;
  for (const Column& column : data.targets) {
    const Suggestion suggested = suggested_task(comm, data, column);
    if (suggested == Suggestion::numbers) regression = &column;
    if (suggested == Suggestion::classes) words = &column;
    any_classes =
        any_classes || suggested == Suggestion::classes || suggested == Suggestion::two_values;
  }
  if (regression != nullptr && words != nullptr) {
    refuse("the target {} is numbers, but {} is classes; choose with --task, or fit them apart",
           quote(regression->name), quote(words->name));
  }
  return regression == nullptr && any_classes ? Task::classification : Task::regression;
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
  if (are_numbers(classes)) {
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
    if (is_missing(cell)) return std::nan("");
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

std::string Targets::text(Index sample, Index target) const {
  const double value = values(sample, target);
  if (std::isnan(value)) return {};
  return task == Task::classification ? classes.at(static_cast<Index>(value))
                                      : fmt::format("{}", value);
}

}  // namespace gramtile
