#include "learn/learners.hpp"

#include "core/errors.hpp"
#include "core/text.hpp"

namespace gramtile {
namespace {

void check_ridge(const LearnerOptions& options) {
  const std::vector<std::string> solvers{"auto", "cholesky", "mixed", "iterative", "eigen"};
  if (std::ranges::count(solvers, options.solver) == 0) {
    refuse("there is no solver {} for ridge; use one of: {}", quote(options.solver), join(solvers));
  }
  if (options.cost) refuse("--C is for svm and logistic; ridge takes --alpha or --lambda");
  if (options.alpha && options.lambda) refuse("give --alpha or --lambda, not both");
  const double strength = options.alpha.value_or(options.lambda.value_or(1));
  if (!(strength >= 0 && strength <= 1e290)) {
    refuse("{} must be a finite number that is not negative, not {:g}",
           options.alpha ? "--alpha" : "--lambda", strength);
  }
  if (strength == 0 && (options.solver == "mixed" || options.solver == "iterative")) {
    refuse("the {} solver needs an alpha above 0; use --solver eigen", options.solver);
  }
}

void check_margin(const MarginLearner& learner, const LearnerOptions& options) {
  if (options.solver != "auto") refuse("--solver is for ridge; {} has just one", learner.name);
  if (options.alpha) refuse("--alpha is for ridge; {} takes --C or --lambda", learner.name);
  if (options.cost && options.lambda) refuse("give --C or --lambda, not both");
  const double strength = options.cost.value_or(options.lambda.value_or(1));
  if (!(strength >= 1e-100 && strength <= 1e100)) {
    refuse("{} must be a positive number, from 1e-100 to 1e100, not {:g}",
           options.cost ? "--C" : "--lambda", strength);
  }
  if (learner.needs_intercept && !options.intercept) {
    refuse("{} always has an intercept; leave out --no-intercept", learner.name);
  }
}

}  // namespace

const MarginLearner* margin_learner(const std::string& name) {
  static const std::vector<MarginLearner> all{svm_learner(), logistic_learner()};
  std::vector<std::string> names{"ridge"};
  for (const MarginLearner& learner : all) {
    if (learner.name == name) return &learner;
    names.push_back(learner.name);
  }
  if (name != "ridge") refuse("there is no learner {}; use one of: {}", quote(name), join(names));
  return nullptr;
}

void check_iteration_options(std::optional<double> tolerance, std::optional<Index> max_iterations) {
  if (tolerance && !(*tolerance > 0 && *tolerance < 1)) {
    refuse("--tolerance must be above 0 and below 1, not {:g}", *tolerance);
  }
  if (max_iterations.value_or(1) < 1) refuse("--max-iterations must be at least 1");
}

void check_learner_options(const LearnerOptions& options) {
  check_iteration_options(options.tolerance, options.max_iterations);
  const MarginLearner* const learner = margin_learner(options.name);
  if (learner == nullptr) return check_ridge(options);
  check_margin(*learner, options);
}

}  // namespace gramtile
