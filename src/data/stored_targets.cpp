#include "data/stored_targets.hpp"

#include <cmath>
#include <map>
#include "core/text.hpp"

namespace gramtile {

Targets read_targets(const Hdf5File& file) {
  if (!file.has("/targets")) return {};
  const std::vector<Index> shape = file.shape("/targets", 2);
  Targets targets{.names = file.read_text("/target_names"),
                  .values = Table(shape[0], shape[1], file.read<double>("/targets"))};
  if (file.text_attribute("/targets", "task") != task_name(Task::classification)) return targets;
  targets.task = Task::classification;
  targets.classes = file.read_text("/classes");
  if (file.text_attribute("/targets", "coding") != "value") return targets;
  std::map<double, double> positions;
  for (const std::string& name : targets.classes)
    positions.emplace(parse_number(name).value_or(0), positions.size());
  for (double& value : targets.values.values()) {
    const auto found = std::isnan(value) ? positions.end() : positions.find(value);
    value = found == positions.end() ? NAN : found->second;
  }
  return targets;
}

void write_targets(Hdf5File& file, const Targets& targets) {
  if (targets.count() == 0) return;
  if (targets.task == Task::classification)
    file.write("/classes", {{"class", std::ssize(targets.classes)}}, targets.classes);
  file.write("/target_names", {{"target", targets.count()}}, targets.names);
  write_target_values(file, targets);
}

void write_target_values(Hdf5File& file, const Targets& targets) {
  // Classes that are numbers are stored as themselves, which is what a script expects to find.
  const bool numbers = are_numbers(targets.classes);
  Table stored = targets.values;
  if (targets.task == Task::classification) {
    for (double& value : stored.values()) {
      if (!numbers || std::isnan(value)) continue;
      value = parse_number(targets.classes[static_cast<Index>(value)]).value_or(NAN);
    }
  }
  file.write("/targets", {{"sample", stored.rows()}, {"target", stored.columns()}},
             stored.values());
  file.set_attribute("/targets", "task", task_name(targets.task));
  file.set_attribute("/targets", "coding", numbers ? "value" : "class_index");
}

}  // namespace gramtile
