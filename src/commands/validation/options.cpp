#include "commands/validation/options.hpp"

#include "core/errors.hpp"
#include "learn/learners.hpp"

namespace gramtile {

void check_validation_options(const ValidationOptions& options) {
  const auto count = [](std::initializer_list<bool> given) {
    return std::ranges::count(given, true);
  };
  const bool fixed =
      options.leave_one_out || options.fold_column || options.fold_file || options.split;
  if (count({options.folds.has_value(), options.leave_one_out, options.fold_column.has_value(),
             options.fold_file.has_value(), options.split.has_value()}) > 1) {
    refuse("give only one of --folds, --fold-column, --fold-file and --split");
  }
  if (count({options.test_data.has_value(), options.test_fraction.has_value(),
             options.split.has_value(), options.nested.has_value()}) > 1) {
    refuse("give only one of --nested, --test and --split: each is an estimate of its own");
  }
  if (options.folds.value_or(2) < 2) refuse("--folds must be at least 2, or loo");
  if (options.nested.value_or(2) < 2) refuse("--nested must be at least 2");
  if (options.repeats < 1 || options.repeats > 10000) refuse("--repeats must be from 1 to 10,000");
  if (options.repeats > 1 && fixed)
    refuse("--repeats needs random folds; these would be the same each time");
  if (options.split && options.group_by) refuse("--split is fixed, so --group-by cannot change it");
  if (const double share = options.test_fraction.value_or(0.5); !(share > 0 && share < 1)) {
    refuse("--test takes a data set, or a fraction above 0 and below 1, not {:g}", share);
  }
}

std::vector<LearnerOptions> regularisers_of(const CvOptions& options) {
  const ValidationOptions& how = options.validation;
  const LearnerOptions& learner = options.learner;
  const bool ridge = is_ridge(learner);
  std::vector<LearnerOptions> all;
  const auto add = [&](const std::vector<double>& values,
                       std::optional<double> LearnerOptions::*field) {
    if (values.empty()) return;
    if (!all.empty()) refuse("give only one of --alpha, --C and --lambda");
    for (const double value : values) all.emplace_back(learner).*field = value;
  };
  add(how.alphas, &LearnerOptions::alpha);
  add(how.costs, &LearnerOptions::cost);
  add(how.lambdas, &LearnerOptions::lambda);
  if (all.empty() && (learner.alpha || learner.cost || learner.lambda)) all.push_back(learner);
  if (all.empty() && ridge) add({0.001, 0.01, 0.1, 1, 10, 100}, &LearnerOptions::alpha);
  if (all.empty()) add({0.001, 0.01, 0.1, 1, 10, 100, 1000}, &LearnerOptions::cost);
  std::ranges::for_each(all, check_learner_options);
  return all;
}

}  // namespace gramtile
