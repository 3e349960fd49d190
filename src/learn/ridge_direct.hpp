// Kernel ridge regression: (K + D)·θ + b = y with Σθ = 0, where D holds alpha over each sample's
// weight. These solvers take the lower triangle of K, and give the solution to every rank.
// Collective.
#pragma once

#include "learn/fit.hpp"
#include "linalg/distributed_matrix.hpp"

namespace gramtile {

/// D
std::vector<double> ridge_diagonal(std::span<const double> weights, double alpha);

/// Factorises K + D in place, or refuses. `samples` are for the message.
void factorise_ridge(DistributedMatrix& matrix, std::span<const double> diagonal, double alpha,
                     std::span<const Index> samples);
[[noreturn]] void refuse_singular(std::string_view evidence, double alpha);

Solution solve_from_factor(const DistributedMatrix& factor, Table wanted, bool intercept);

/// By `cholesky`, or with `by_eigenvectors` by `eigen`.
Solution solve_directly(DistributedMatrix matrix, const Problem& problem, const System& system,
                        const LearnerOptions& options, bool by_eigenvectors);

/// ‖y − (K + D)·θ − b‖ / ‖y − ȳ‖, the largest over the outputs, from the `products` K·θ at some
/// positions among the system's samples. Not collective.
double ridge_residual(const Problem& problem, const System& system, const LearnerOptions& options,
                      const Solution& solution, std::span<const Index> checked,
                      const Table& products);

/// Refuses a residual so large that the "solution" is rounding noise.
void require_solved(double residual, double alpha);

void warn_of_rounding(Job& job, double residual);

}  // namespace gramtile
