#include "learn/problem.hpp"

#include <cmath>
#include <map>

#include "core/errors.hpp"
#include "core/text.hpp"

namespace gramtile {
namespace {

/// How many samples have each class of one target.
std::map<Index, Index> class_counts(const Targets& targets, Index target) {
  std::map<Index, Index> counts;
  for (Index i = 0; i < targets.values.rows(); ++i) {
    const double value = targets.values(i, target);
    if (!std::isnan(value)) ++counts[static_cast<Index>(value)];
  }
  return counts;
}

std::vector<Output> class_outputs(const Targets& targets, Index target,
                                  const LearnerOptions& options) {
  const std::string& name = targets.names[target];
  std::vector<Index> classes;
  for (const auto& [position, count] : class_counts(targets, target)) classes.push_back(position);
  if (classes.size() == 1) {
    refuse("the target {} has only the class {}; classification needs samples of two", quote(name),
           quote(targets.classes[classes[0]]));
  }
  if (options.positive_class) {
    const std::vector<std::string> names = pick(targets.classes, classes);
    const std::optional<Index> positive = find_class(names, *options.positive_class);
    if (!positive || classes.size() != 2) {
      refuse("--positive-class {} must name one of exactly two classes, but the target {} has: {}",
             quote(*options.positive_class), quote(name), join(names));
    }
    if (*positive == 0) std::swap(classes[0], classes[1]);
  }
  if (classes.size() == 2) return {{name, target, classes[1], classes[0]}};

  std::vector<Output> outputs;
  outputs.reserve(classes.size());
  for (const Index position : classes) {
    outputs.push_back({name + "_" + targets.classes[position], target, position});
  }
  return outputs;
}

void weigh_samples(const Targets& targets, Index target, bool balanced, Table& weights) {
  const auto counts = balanced ? class_counts(targets, target) : std::map<Index, Index>();
  Index present = 0;
  for (Index i = 0; i < weights.rows(); ++i)
    present += std::isnan(targets.values(i, target)) ? 0 : 1;
  if (present == 0) refuse("the target {} has no values", quote(targets.names[target]));
  for (Index i = 0; i < weights.rows(); ++i) {
    const double value = targets.values(i, target);
    if (std::isnan(value)) continue;
    const Index share =
        balanced ? std::ssize(counts) * counts.at(static_cast<Index>(value)) : present;
    weights(i, target) = static_cast<double>(present) / static_cast<double>(share);
  }
}

}  // namespace

Problem pose_problem(const Targets& targets, const LearnerOptions& options) {
  const bool classes = targets.task == Task::classification;
  if (!classes && (options.balance_classes || options.positive_class)) {
    refuse(
        "--class-weight and --positive-class need classes, but the task is regression; pass "
        "--task classification, or leave them out");
  }
  const Index n = targets.values.rows();
  Problem problem{.weights = Table(n, targets.count())};
  Model& model = problem.model;
  model.kind = classes ? Model::Kind::classification : Model::Kind::regression;
  model.target_names = targets.names;
  model.classes = targets.classes;
  for (Index target = 0; target < targets.count(); ++target) {
    weigh_samples(targets, target, options.balance_classes, problem.weights);
    const std::vector<Output> outputs = classes
                                            ? class_outputs(targets, target, options)
                                            : std::vector<Output>{{targets.names[target], target}};
    model.outputs.insert(model.outputs.end(), outputs.begin(), outputs.end());
  }

  problem.wanted = Table(n, std::ssize(model.outputs));
  for (Index i = 0; i < n; ++i) {
    for (Index j = 0; j < problem.wanted.columns(); ++j) {
      const Output& output = model.outputs[j];
      double value = targets.values(i, output.target);
      if (classes && !std::isnan(value))
        value = static_cast<Index>(value) == output.positive ? 1 : -1;
      problem.wanted(i, j) = value;
    }
  }
  return problem;
}

}  // namespace gramtile
