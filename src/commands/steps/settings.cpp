#include "commands/steps/settings.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace gramtile {
namespace {

template <class Value>
std::string spelled(const Value& value) {
  if constexpr (requires { value.has_value(); }) {
    return value ? "=" + spelled(*value) : "";
  } else if constexpr (requires { value.capacity(); } && !std::is_same_v<Value, std::string>) {
    return fmt::format("{}", fmt::join(value, ","));
  } else if constexpr (std::is_enum_v<Value>) {
    return spelled(static_cast<int>(value));
  } else {
    return fmt::format("{}", value);
  }
}

template <class... Values>
std::string in_a_row(const Values&... values) {
  return ((spelled(values) + "|") + ...);
}

std::string settings_of(const DataOptions& data) {
  const ReaderOptions& reader = data.reader;
  const std::string path = data.path;
  const std::string array = path.substr(std::min(path.rfind(":/"), path.size()));
  return in_a_row(array, data.format, data.targets, data.task, data.skip_invalid, data.head,
                  data.sample, data.seed, reader.vertex_labels, reader.edge_labels,
                  reader.atom_labels, reader.id_column, reader.smiles_column, reader.string_column,
                  reader.vector_columns);
}

std::string settings_of(const LearnerOptions& learner) {
  return in_a_row(learner.name, learner.solver, learner.alpha, learner.lambda, learner.cost,
                  learner.intercept, learner.balance_classes, learner.positive_class,
                  learner.tolerance);
}

}  // namespace

std::string settings_of(const GramOptions& options) {
  return in_a_row("gram", settings_of(options.data), options.kernel, options.against.has_value(),
                  options.dtype, options.distance);
}

std::string settings_of(const FitOptions& options) {
  return in_a_row("fit", settings_of(options.data), options.kernel, settings_of(options.learner));
}

std::string settings_of(const PredictOptions& options) {
  return in_a_row("predict", settings_of(options.data), options.keep_columns, options.deviations,
                  options.neighbours, options.explain, options.top, options.bottom);
}

std::string settings_of(const PcaOptions& options) {
  const ComponentOptions& components = options.components;
  return in_a_row("pca", settings_of(options.data), options.kernel, components.count,
                  components.all, components.solver, components.tolerance);
}

std::string settings_of(const CvOptions& options) {
  const ValidationOptions& how = options.validation;
  return in_a_row("cv", settings_of(options.data), options.kernel, settings_of(options.learner),
                  how.alphas, how.costs, how.lambdas, how.folds, how.leave_one_out, how.fold_column,
                  how.fold_file.has_value(), how.repeats, how.nested, how.test_data.has_value(),
                  how.test_fraction, how.split, how.group_by, how.metric);
}

}  // namespace gramtile
