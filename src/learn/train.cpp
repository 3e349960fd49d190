#include "learn/train.hpp"

#include "core/errors.hpp"
#include "core/text.hpp"
#include "gram/assemble.hpp"
#include "gram/multiply.hpp"
#include "learn/footprint.hpp"
#include "learn/learners.hpp"
#include "learn/on_matrix.hpp"
#include "learn/ridge_direct.hpp"
#include "learn/ridge_iterative.hpp"
#include "linalg/cholesky.hpp"
#include "linalg/eigensolver.hpp"

namespace gramtile {
namespace {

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
  Index n = is_ridge(options) ? 0 : space.training().size();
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

Fit train(Job& job, const Grid& grid, const FeatureSpace& space, const Problem& problem,
          const LearnerOptions& options) {
  const auto phase = job.phase(Phase::solve);
  const std::vector<System> systems = systems_of(problem, indices({0, problem.size()}),
                                                 options.balance_classes, sharing_of(options));
  const SolverChoice choice = affordable_solver(job, grid, space, systems, options);
  std::optional<DistributedMatrix> matrix;
  if (!is_ridge(options)) matrix = assemble_whole(job, grid, space);

  Fit fit = fit_systems(job, problem, systems, [&](const System& system, const std::string& name) {
    if (matrix) {
      return solve_margin(
          *matrix, problem, system, options,
          [&](Iteration& solver, const Goal& goal) { return converge(job, name, solver, goal); });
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
