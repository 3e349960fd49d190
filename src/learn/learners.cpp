#include "learn/learners.hpp"

#include "core/errors.hpp"
#include "core/registration.hpp"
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

/// Each function is in its learner's own file.
static const std::vector<MarginLearner>& margin_learners() {
  static const std::vector<MarginLearner> all{
      GRAMTILE_ENTRY(MarginLearner, svm_learner),
      GRAMTILE_ENTRY(MarginLearner, logistic_learner),
  };
  return all;
}

std::vector<std::string> learner_names() {
  std::vector<std::string> names{"ridge"};
  for (const MarginLearner& learner : margin_learners()) names.push_back(learner.name);
  return names;
}

const MarginLearner* margin_learner(const std::string& name) {
  const auto found = std::ranges::find(margin_learners(), name, &MarginLearner::name);
  if (found != margin_learners().end()) return &*found;
  if (name == "ridge") return nullptr;
  refuse("there is no learner {}; use one of: {}", quote(name), join(learner_names()));
}

Sharing sharing_of(const LearnerOptions& options) {
  const MarginLearner* const learner = margin_learner(options.name);
  return learner == nullptr ? Sharing::across_targets : learner->sharing;
}

bool gives_probabilities(const std::string& name) {
  return std::ranges::any_of(margin_learners(), [&](const MarginLearner& learner) {
    return learner.name == name && learner.gives_probabilities;
  });
}

std::string direct_ridge_solver(const LearnerOptions& options) {
  return options.solver == "eigen" || regulariser(options, 1) == 0 ? "eigen" : "cholesky";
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
