#include "learn/ridge_direct.hpp"

#include <cmath>
#include <limits>

#include "core/errors.hpp"
#include "linalg/cholesky.hpp"
#include "linalg/eigensolver.hpp"
#include "linalg/shares.hpp"
#include "linalg/symmetric.hpp"

namespace gramtile {
namespace {

/// Subtracts from each column its mean under `weights`, and returns the means.
std::vector<double> subtract_means(Table& table, std::span<const double> weights) {
  const double total = std::reduce(weights.begin(), weights.end());
  std::vector<double> means(table.columns());
  for (Index j = 0; j < table.columns(); ++j) {
    for (Index i = 0; i < table.rows(); ++i) means[j] += weights[i] * table(i, j);
    means[j] /= total;
    for (Index i = 0; i < table.rows(); ++i) table(i, j) -= means[j];
  }
  return means;
}

// Scaling by the roots of the weights and centring leave (M + alpha·I)·φ = z, with no constraint.
Solution solve_by_eigenvectors(DistributedMatrix matrix, Table wanted,
                               std::span<const double> weights, double alpha, bool intercept) {
  const Communicator comm = matrix.grid().comm;
  const Index n = wanted.rows();
  const std::vector<double> selves = diagonal_of(matrix);
  const double noise = 16 * std::numeric_limits<double>::epsilon() *
                       std::inner_product(selves.begin(), selves.end(), weights.begin(), 0.0);
  const std::vector<double> means = centre_lower(matrix, weights, intercept);
  Solution solution{.intercepts = intercept ? subtract_means(wanted, weights)
                                            : std::vector<double>(wanted.columns())};
  std::vector<double> roots(weights.begin(), weights.end());
  for (double& root : roots) root = std::sqrt(root);
  scale_rows(wanted, roots);

  const Partition partition = Partition::even(comm, n);
  Eigenpairs pairs = largest_eigenpairs(std::move(matrix), n, partition);
  for (double& value : pairs.values) value = value + alpha > noise ? 1 / (value + alpha) : 0;
  Table along = inner_products(comm, pairs.vectors, {wanted, partition.mine()});
  scale_rows(along, pairs.values);
  Table& theta = solution.theta = whole_table(comm, product_of(pairs.vectors, along));
  for (double& root : roots) root = 1 / root;
  scale_rows(theta, roots);
  if (intercept) subtract_means(theta, weights);
  scale_rows(theta, weights);
  for (Index i = 0; i < n; ++i) {
    for (Index j = 0; j < theta.columns(); ++j) solution.intercepts[j] -= means[i] * theta(i, j);
  }
  return solution;
}

}  // namespace

std::vector<double> ridge_diagonal(std::span<const double> weights, double alpha) {
  std::vector<double> diagonal(weights.begin(), weights.end());
  for (double& value : diagonal) value = alpha / value;
  return diagonal;
}

void refuse_singular(std::string_view evidence, double alpha) {
  refuse(
      "the kernel matrix plus alpha = {:g} is not positive definite in double precision ({}), as "
      "happens when samples are duplicates; use a larger --alpha, or normalize the kernel",
      alpha, evidence);
}

void require_solved(double residual, double alpha) {
  if (residual <= 1e-2) return;
  refuse_singular(fmt::format("the solution leaves a residual of {:.1g}", residual), alpha);
}

void warn_of_rounding(Job& job, double residual) {
  job.warn(fmt::format("rounding leaves a residual of {:.1g}; a larger --alpha would lower it",
                       residual));
}

void factorise_ridge(DistributedMatrix& matrix, std::span<const double> diagonal, double alpha,
                     std::span<const Index> samples) {
  matrix.add_to_diagonal(diagonal);
  if (const std::optional<Index> row = factorise_cholesky(matrix)) {
    refuse_singular(fmt::format("at training sample {}", samples[*row] + 1), alpha);
  }
}

// With A = K + D, b is the multiple of A⁻¹1 that takes the sum of A⁻¹y to zero.
Solution solve_from_factor(const DistributedMatrix& factor, Table wanted, bool intercept) {
  if (!intercept) return {solve_cholesky(factor, wanted), std::vector<double>(wanted.columns())};
  const Index n = wanted.rows();
  const Index ones = wanted.columns();  // the last column
  // Centred, so that a large offset in the targets costs no digits.
  Solution solution{Table(n, ones), subtract_means(wanted, std::vector<double>(n, 1))};
  Table sides(n, ones + 1, 1);
  for (Index i = 0; i < n; ++i) std::ranges::copy(wanted.row(i), sides.row(i).begin());
  const Table solved = solve_cholesky(factor, sides);
  const Table sums = product_of(Table(1, n, 1), solved);
  for (Index j = 0; j < ones; ++j) {
    const double shift = sums(0, j) / sums(0, ones);
    solution.intercepts[j] += shift;
    for (Index i = 0; i < n; ++i) solution.theta(i, j) = solved(i, j) - shift * solved(i, ones);
  }
  return solution;
}

Solution solve_directly(DistributedMatrix matrix, const Problem& problem, const System& system,
                        const LearnerOptions& options, bool by_eigenvectors) {
  const double alpha = regulariser(options, system.fitted);
  if (by_eigenvectors) {
    return solve_by_eigenvectors(std::move(matrix), system.wanted(problem), system.weights, alpha,
                                 options.intercept);
  }
  factorise_ridge(matrix, ridge_diagonal(system.weights, alpha), alpha, system.samples);
  return solve_from_factor(matrix, system.wanted(problem), options.intercept);
}

double ridge_residual(const Problem& problem, const System& system, const LearnerOptions& options,
                      const Solution& solution, std::span<const Index> checked,
                      const Table& products) {
  const Table wanted = system.wanted(problem);
  Table centred = wanted;
  if (options.intercept) subtract_means(centred, std::vector<double>(wanted.rows(), 1));
  const std::vector<double> ridge =
      ridge_diagonal(system.weights, regulariser(options, system.fitted));
  double largest = 0;
  for (Index j = 0; j < wanted.columns(); ++j) {
    double spread = 0;
    for (Index i = 0; i < wanted.rows(); ++i) spread = std::hypot(spread, centred(i, j));
    double miss = 0;
    for (Index k = 0; k < std::ssize(checked); ++k) {
      const Index i = checked[k];
      miss = std::hypot(miss, wanted(i, j) - solution.intercepts[j] - products(k, j) -
                                  ridge[i] * solution.theta(i, j));
    }
    miss *= std::sqrt(static_cast<double>(wanted.rows()) / static_cast<double>(checked.size()));
    // A spread that is only the rounding of a constant's mean counts as none.
    const double relative =
        spread > 1e-14 * std::abs(wanted(0, j)) * static_cast<double>(wanted.rows()) ? miss / spread
                                                                                     : miss;
    largest = std::isnan(relative) ? INFINITY : std::max(largest, relative);
  }
  return largest;
}

}  // namespace gramtile
