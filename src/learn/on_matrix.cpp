#include "learn/on_matrix.hpp"

#include "learn/ridge_direct.hpp"
#include "linalg/symmetric.hpp"

namespace gramtile {

Goal margin_goal(const LearnerOptions& options) {
  const MarginLearner& learner = *margin_learner(options.name);
  return {learner.name, options.tolerance.value_or(learner.tolerance),
          options.max_iterations.value_or(learner.max_passes), "lower --C, normalize the kernel"};
}

std::unique_ptr<MarginSolver> margin_solver(const DistributedMatrix& matrix, const Problem& problem,
                                            const System& system, const LearnerOptions& options) {
  return margin_learner(options.name)
      ->make({matrix, system, system.wanted(problem), options.intercept,
              margin_goal(options).tolerance});
}

std::pair<Solution, Table> solve_ridge_on_matrix(const DistributedMatrix& matrix,
                                                 const Problem& problem, const System& system,
                                                 const LearnerOptions& options) {
  const Index outputs = std::ssize(system.outputs);
  Table theta(problem.size(), outputs);
  if (system.samples.empty()) return {{Table(0, outputs), std::vector<double>(outputs)}, theta};
  const double alpha = regulariser(options, system.fitted);
  Solution solution = solve_directly(lower_part(matrix, system.samples), problem, system, options,
                                     direct_ridge_solver(options) == "eigen");
  theta.place_rows(system.samples, solution.theta);
  Table products = multiply(matrix, theta);
  solution.residual = matrix.grid().comm.max(ridge_residual(problem, system, options, solution,
                                                            indices({0, solution.theta.rows()}),
                                                            products.pick_rows(system.samples)));
  if (alpha > 0) require_solved(solution.residual, alpha);
  return {std::move(solution), std::move(products)};
}

Solution solve_margin(const DistributedMatrix& matrix, const Problem& problem, const System& system,
                      const LearnerOptions& options, const Converge& run) {
  const std::unique_ptr<MarginSolver> solver = margin_solver(matrix, problem, system, options);
  solver->set_cost(regulariser(options, system.fitted));
  const double resumed = run(*solver, margin_goal(options));
  return {solver->coefficients().pick_rows(system.samples), solver->intercepts(),
          solver->status.residual, solver->status.passes, resumed};
}

Fit train_on_matrix(const DistributedMatrix& matrix, const Problem& problem,
                    std::span<const Index> rows, const LearnerOptions& options) {
  const auto unsaved = [](Iteration& solver, const Goal& goal) {
    converge(solver, goal);
    return 0.0;
  };
  Fit fit(problem);
  for (const System& system :
       systems_of(problem, rows, options.balance_classes, sharing_of(options))) {
    fit.add(system, is_ridge(options)
                        ? solve_ridge_on_matrix(matrix, problem, system, options).first
                        : solve_margin(matrix, problem, system, options, unsaved));
  }
  return fit;
}

}  // namespace gramtile
