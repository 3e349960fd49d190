#include "learn/train.hpp"

#include "core/errors.hpp"
#include "core/text.hpp"
#include "gram/assemble.hpp"
#include "gram/multiply.hpp"
#include "learn/footprint.hpp"
#include "learn/ridge_direct.hpp"
#include "learn/ridge_iterative.hpp"
#include "linalg/cholesky.hpp"
#include "linalg/eigensolver.hpp"
#include "linalg/symmetric.hpp"

namespace gramtile {
namespace {

Sharing sharing_of(const LearnerOptions& options) {
  const MarginLearner* const learner = margin_learner(options.name);
  return learner == nullptr ? Sharing::across_targets : learner->sharing;
}

Solution solution_of(const MarginSolver& solver, const System& system) {
  return {solver.coefficients().pick_rows(system.samples), solver.intercepts(),
          solver.status.residual, solver.status.passes};
}

/// From kernel values that are computed afresh, for a sample of rows.
double sampled_residual(Job& job, const Grid& grid, const FeatureSpace& space,
                        const Problem& problem, const System& system, const LearnerOptions& options,
                        const Solution& solution) {
  const Index n = std::ssize(system.samples);
  const std::vector<Index> checked = evenly_spaced(std::min<Index>(n, 512), n);
  Table theta(problem.size(), solution.theta.columns());
  theta.place_rows(system.samples, solution.theta);
  const TrainingTiles tiles(job, grid, space);
  const Table products = tiles.multiply(job, space.training(), pick(system.samples, checked),
                                        theta.pick_rows(tiles.columns()));
  return job.comm().max(ridge_residual(problem, system, options, solution, checked, products));
}

Solution solve_with_scalapack(Job& job, const Grid& grid, const FeatureSpace& space,
                              const Problem& problem, const System& system,
                              const LearnerOptions& options, bool eigen) {
  const Index n = std::ssize(system.samples);
  DistributedMatrix matrix = assemble_lower(job, grid, space, system.samples);
  const auto step = job.step(
      eigen ? "eigenvectors" : "factorising",
      eigen ? eigensolver_seconds(grid.comm.size(), n, n) : cholesky_seconds(grid.comm.size(), n));
  Solution solution = solve_directly(std::move(matrix), problem, system, options, eigen);
  solution.residual = sampled_residual(job, grid, space, problem, system, options, solution);
  // Without a ridge there may be no exact solution, and the residual is then the best there is.
  const double alpha = regulariser(options, system.fitted);
  if (eigen && alpha == 0) return solution;
  require_solved(solution.residual, alpha);
  if (solution.residual > 1e-6) warn_of_rounding(job, solution.residual);
  return solution;
}

SolverChoice affordable_solver(Job& job, const Grid& grid, const FeatureSpace& space,
                               std::span<const System> systems, const LearnerOptions& options) {
  Index n = options.name == "ridge" ? 0 : space.training().size();
  Index outputs = 0;
  for (const System& system : systems) {
    n = std::max(n, std::ssize(system.samples));
    outputs = std::max(outputs, std::ssize(system.outputs));
  }
  SolverChoice choice =
      choose_learner_solver(footprint_of(job, grid, space, n, outputs), options, job.spare_bytes());
  if (choice.name == "eigen") require_eigensolver_indexable(grid.shape, grid.block, n, n);
  if (!choice.indexable) require_indexable(grid.shape, grid.block, n);
  const bool whole = choice.name != "iterative";
  job.require_memory(
      choice.bytes,
      fmt::format("{} {}", whole ? "the matrix of" : "the iterative solver for",
                  counted(n, "sample")),
      whole ? "use more nodes, fewer samples with --sample, or ridge with --solver iterative"
            : "use more nodes, or a larger --memory");
  return choice;
}

}  // namespace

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
                                     alpha == 0 || options.solver == "eigen");
  theta.place_rows(system.samples, solution.theta);
  Table products = multiply(matrix, theta);
  solution.residual = matrix.grid().comm.max(ridge_residual(problem, system, options, solution,
                                                            indices({0, solution.theta.rows()}),
                                                            products.pick_rows(system.samples)));
  if (alpha > 0) require_solved(solution.residual, alpha);
  return {std::move(solution), std::move(products)};
}

Fit train_on_matrix(const DistributedMatrix& matrix, const Problem& problem,
                    std::span<const Index> rows, const LearnerOptions& options) {
  Fit fit(problem);
  for (const System& system :
       systems_of(problem, rows, options.balance_classes, sharing_of(options))) {
    if (options.name == "ridge") {
      fit.add(system, solve_ridge_on_matrix(matrix, problem, system, options).first);
      continue;
    }
    const std::unique_ptr<MarginSolver> solver = margin_solver(matrix, problem, system, options);
    solver->set_cost(regulariser(options, system.fitted));
    converge(*solver, margin_goal(options));
    fit.add(system, solution_of(*solver, system));
  }
  return fit;
}

Fit train(Job& job, const Grid& grid, const FeatureSpace& space, const Problem& problem,
          const LearnerOptions& options) {
  const auto phase = job.phase(Phase::solve);
  const std::vector<System> systems = systems_of(problem, indices({0, problem.size()}),
                                                 options.balance_classes, sharing_of(options));
  const SolverChoice choice = affordable_solver(job, grid, space, systems, options);
  std::optional<DistributedMatrix> matrix;
  if (options.name != "ridge") matrix = assemble_whole(job, grid, space);

  Fit fit = fit_systems(job, problem, systems, [&](const System& system, const std::string& name) {
    if (matrix) {
      const std::unique_ptr<MarginSolver> solver = margin_solver(*matrix, problem, system, options);
      solver->set_cost(regulariser(options, system.fitted));
      const double resumed = converge(job, name, *solver, margin_goal(options));
      Solution solution = solution_of(*solver, system);
      solution.resumed_passes = resumed;
      return solution;
    }
    if (choice.name == "mixed" || choice.name == "iterative") {
      return solve_iteratively(job, grid, space, problem, system, options, choice.name == "mixed",
                               name);
    }
    return solve_with_scalapack(job, grid, space, problem, system, options, choice.name == "eigen");
  });
  fit.solver = choice.name;
  fit.reason = choice.reason;
  return fit;
}

}  // namespace gramtile
