#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/table.hpp"
#include "data/dataset.hpp"

namespace gramtile {

/// The values to learn, for all samples and on every rank.
struct Targets {
  Task task = Task::regression;
  std::vector<std::string> names;
  /// Of all targets together, sorted, each as it was first spelled.
  std::vector<std::string> classes;
  /// Samples × targets: the value, or the position of the class. NaN where it is missing.
  Table values;

  [[nodiscard]] Index count() const { return std::ssize(names); }
  [[nodiscard]] Targets pick_rows(std::span<const Index> rows) const {
    return {task, names, classes, values.pick_rows(rows)};
  }
  /// The class or the number, and empty where it is missing.
  [[nodiscard]] std::string text(Index sample, Index target) const;
};

/// Reads the cells of `data.targets` as numbers or classes. Collective.
Targets resolve_targets(const Communicator& comm, const Dataset& data, Task task);

/// An empty cell, or one of the usual words for it.
bool is_missing(std::string_view cell);

/// The position of the class that `name` spells, compared as labels are.
std::optional<Index> find_class(std::span<const std::string> classes, std::string_view name);

std::string task_name(Task task);

}  // namespace gramtile
