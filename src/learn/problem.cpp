#include "learn/problem.hpp"

#include <cmath>
#include <map>

#include "core/errors.hpp"
#include "core/text.hpp"
#include "learn/learners.hpp"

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

  const bool in_pairs = sharing_of(options) == Sharing::none;
  std::vector<Output> outputs;
  for (const Index a : classes) {
    const std::string first = name + "_" + targets.classes[a];
    if (!in_pairs) outputs.push_back({first, target, a});
    for (const Index b : classes) {
      if (in_pairs && a < b) outputs.push_back({first + "_vs_" + targets.classes[b], target, b, a});
    }
  }
  return outputs;
}

double wanted_output(const Output& output, double value) {
  if (output.positive == kNoClass || std::isnan(value)) return value;
  const auto position = static_cast<Index>(value);
  if (position == output.positive) return 1;
  return output.negative == kNoClass || position == output.negative ? -1 : NAN;
}

}  // namespace

Index Problem::stratum(Index sample, Index target) const {
  const double value = targets.values(sample, target);
  if (std::isnan(value)) return -1;
  return targets.task == Task::classification ? static_cast<Index>(value) : 0;
}

Problem pose_problem(const Targets& targets, const LearnerOptions& options) {
  const bool classes = targets.task == Task::classification;
  if (!classes && (options.balance_classes || options.positive_class)) {
    refuse(
        "--class-weight and --positive-class need classes, but the task is regression; pass "
        "--task classification, or leave them out");
  }
  if (!classes && !is_ridge(options)) {
    refuse("{} needs classes, but the task is regression; pass --task classification, or use ridge",
           options.name);
  }
  const Index n = targets.values.rows();
  Problem problem{.targets = targets};
  Model& model = problem.model;
  model.kind = classes ? Model::Kind::classification : Model::Kind::regression;
  model.target_names = targets.names;
  model.classes = targets.classes;
  for (Index target = 0; target < targets.count(); ++target) {
    if (std::ranges::max(stratum_counts(problem, target, indices({0, n}))) == 0)
      refuse("the target {} has no values", quote(targets.names[target]));
    const std::vector<Output> outputs = classes
                                            ? class_outputs(targets, target, options)
                                            : std::vector<Output>{{targets.names[target], target}};
    model.outputs.insert(model.outputs.end(), outputs.begin(), outputs.end());
  }

  problem.wanted = Table(n, std::ssize(model.outputs));
  for (Index i = 0; i < n; ++i) {
    for (Index j = 0; j < problem.wanted.columns(); ++j)
      problem.wanted(i, j) =
          wanted_output(model.outputs[j], targets.values(i, model.outputs[j].target));
  }
  return problem;
}

std::vector<Index> stratum_counts(const Problem& problem, Index target,
                                  std::span<const Index> rows) {
  std::vector<Index> counts(std::max<std::size_t>(problem.targets.classes.size(), 1));
  for (const Index i : rows) {
    if (const Index stratum = problem.stratum(i, target); stratum >= 0) ++counts[stratum];
  }
  return counts;
}

std::vector<double> stratum_weights(std::span<const Index> counts, bool balanced) {
  const auto total = static_cast<double>(std::reduce(counts.begin(), counts.end()));
  const Index present = std::ssize(counts) - std::ranges::count(counts, 0);
  std::vector<double> weights;
  for (const Index count : counts)
    weights.push_back(balanced && count > 0 ? total / static_cast<double>(present * count) : 1);
  return weights;
}

std::vector<System> systems_of(const Problem& problem, std::span<const Index> rows, bool balanced,
                               Sharing sharing) {
  std::vector<System> systems;
  const std::vector<Output>& outputs = problem.model.outputs;
  for (Index j = 0; j < std::ssize(outputs); ++j) {
    const Index target = outputs[j].target;
    const std::vector<Index> counts = stratum_counts(problem, target, rows);
    const std::vector<double> weights = stratum_weights(counts, balanced);
    System own{.fitted = std::reduce(counts.begin(), counts.end())};
    for (const Index i : rows) {
      if (std::isnan(problem.wanted(i, j))) continue;
      own.samples.push_back(i);
      own.weights.push_back(weights[problem.stratum(i, target)]);
    }
    const auto same = std::ranges::find_if(systems, [&](const System& other) {
      return sharing != Sharing::none &&
             (sharing == Sharing::across_targets || outputs[other.outputs[0]].target == target) &&
             other.samples == own.samples && other.weights == own.weights;
    });
    (same == systems.end() ? systems.emplace_back(std::move(own)) : *same).outputs.push_back(j);
  }
  return systems;
}

double regulariser(const LearnerOptions& options, Index fitted) {
  const bool ridge = is_ridge(options);
  if (!options.lambda) return (ridge ? options.alpha : options.cost).value_or(1);
  const double alpha = *options.lambda * static_cast<double>(fitted);
  return ridge ? alpha : 1 / (2 * alpha);
}

}  // namespace gramtile
