#include "learn/ridge_iterative.hpp"

#include <cmath>

#include "core/errors.hpp"
#include "core/threads.hpp"
#include "gram/assemble.hpp"
#include "gram/preconditioners.hpp"
#include "gram/tile_operator.hpp"
#include "learn/convergence.hpp"
#include "learn/footprint.hpp"
#include "learn/ridge_direct.hpp"
#include "linalg/cholesky.hpp"
#include "linalg/conjugate_gradients.hpp"
#include "linalg/shares.hpp"

namespace gramtile {
namespace {

/// A shift of the diagonal only makes the factor a worse preconditioner, so it is safe to try.
Operator single_precision_inverse(Job& job, const Grid& grid, const FeatureSpace& space,
                                  const System& system, std::span<const double> ridge,
                                  double alpha) {
  const std::vector<double> selves =
      pick(job.comm().concatenate(space.training().diagonal), system.samples);
  const double scale = 1 / (std::ranges::max(selves) + std::ranges::max(ridge));
  for (const double shift : {0.0, 1e-6, 1e-5, 1e-4, 1e-3, 1e-2, 1e-1}) {
    auto factor = std::make_shared<Distributed<float>>(
        assemble_lower_single(job, grid, space, system.samples, scale));
    std::vector<double> diagonal(ridge.size());
    for (std::size_t i = 0; i < ridge.size(); ++i)
      diagonal[i] = std::max(scale * (ridge[i] + shift * selves[i]), 1e-12);
    factor->add_to_diagonal(diagonal);
    const auto step =
        job.step("factorising", cholesky_seconds(grid.comm.size(), std::ssize(ridge)) / 2);
    if (factorise_cholesky(*factor)) continue;

    return [factor, mine = own_part(space, system.samples)](const Table& share) {
      // Any scale will do for a direction, so each column gets one that single precision holds.
      const Communicator& comm = factor->grid().comm;
      std::vector<double> scales = column_dots(comm, share, share);
      for (double& value : scales) value = value > 0 ? 1 / std::sqrt(value) : 0;
      Table sides(share.rows(), share.columns());
      add_scaled_columns(sides, share, scales);
      return rows_of(solve_cholesky(*factor, whole_table(comm, sides)).values(), share.columns(),
                     mine);
    };
  }
  refuse_singular("even with its diagonal shifted", alpha);
}

}  // namespace

Solution solve_iteratively(Job& job, const Grid& grid, const FeatureSpace& space,
                           const Problem& problem, const System& system,
                           const LearnerOptions& options, bool mixed, const std::string& name) {
  const Communicator& comm = job.comm();
  const double alpha = regulariser(options, system.fitted);
  const std::vector<double> all_ridge = ridge_diagonal(system.weights, alpha);
  const Range mine = own_part(space, system.samples);
  const std::vector<double> ridge = pick(all_ridge, indices(mine));
  Footprint footprint =
      footprint_of(job, grid, space, std::ssize(system.samples), std::ssize(system.outputs));

  Operator kernel;
  Operator preconditioner;
  if (mixed) preconditioner = single_precision_inverse(job, grid, space, system, all_ridge, alpha);
  const bool sparse = footprint.prefers_features(footprint.outputs, job.spare_bytes());
  const auto room = [&] {
    return kUsableShare * (job.spare_bytes() - footprint.pass_bytes(footprint.outputs, sparse));
  };
  if (sparse) {
    const double for_core = room() - footprint.sparse_bytes;
    FeatureMatrix features = feature_matrix(job, space, system.samples);
    if (!mixed) preconditioner = feature_preconditioner(comm, features, ridge, for_core);
    kernel = feature_operator(comm, std::move(features));
  } else {
    if (!mixed) preconditioner = pivoted_preconditioner(job, space, system.samples, ridge, room());
    kernel = tile_operator(job, grid, space, system.samples, room());
  }
  const Operator with_ridge = [&](const Table& share) {
    Table product = kernel(share);
    for (Index i = 0; i < share.rows(); ++i) {
      for (Index j = 0; j < share.columns(); ++j) product(i, j) += ridge[i] * share(i, j);
    }
    return product;
  };

  const Goal goal{mixed ? "mixed" : "iterative", options.tolerance.value_or(mixed ? 1e-8 : 1e-6),
                  options.max_iterations.value_or(sparse && !mixed ? 20000 : 2000),
                  mixed ? "use a larger --alpha" : "use a larger --alpha or --memory"};
  ConjugateGradients solver(comm,
                            {with_ridge, preconditioner,
                             system.wanted(problem).pick_rows(indices(mine)), options.intercept},
                            goal.tolerance);
  const double resumed = converge(job, name, solver, goal);
  if (solver.is_indefinite()) refuse_singular("along a direction of the solver", alpha);
  const double residual = solver.status.residual;
  if (residual > goal.tolerance) {
    require_solved(residual, alpha);
    if (!mixed && residual <= 1e-6) {
      fail(
          "iterative stalled at a residual of {:.1g}, where rounding hides its steps; raise "
          "--tolerance or --alpha",
          residual);
    }
    if (residual > 1e-6) warn_of_rounding(job, residual);
  }
  return {whole_table(comm, solver.solution()), solver.intercepts(), residual, solver.status.passes,
          resumed};
}

}  // namespace gramtile
