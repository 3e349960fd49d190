#include "learn/train.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "support/ranks.hpp"
#include "support/reference.hpp"

namespace gramtile {
namespace {

/// θ, and then b, from the bordered system over the rows that have a weight.
Eigen::VectorXd reference_ridge(const Matrix& kernel, const Eigen::VectorXd& wanted,
                                const Eigen::VectorXd& weights, double alpha, bool intercept) {
  const Index n = kernel.rows();
  Matrix system = Matrix::Identity(n + 1, n + 1);
  Eigen::VectorXd side = Eigen::VectorXd::Zero(n + 1);
  if (intercept) system(n, n) = 0;
  for (Index i = 0; i < n; ++i) {
    if (weights[i] == 0) continue;
    system.row(i).head(n) = kernel.row(i);
    system(i, i) += alpha / weights[i];
    system(i, n) = system(n, i) = intercept ? 1 : 0;
    side[i] = wanted[i];
  }
  return reference_solve(system, side);
}

void expect_ridge(const Targets& targets, const LearnerOptions& options, const Matrix& wanted,
                  const Matrix& weights) {
  const std::vector<TestGraph> graphs = random_graphs(wanted.rows(), 11);
  const Matrix kernel = reference_normalize(reference_wl(graphs, 2));
  Matrix expected(wanted.rows() + 1, wanted.cols());
  for (Index j = 0; j < wanted.cols(); ++j) {
    const auto present = static_cast<double>((weights.col(j).array() > 0).count());
    const double alpha = options.lambda ? *options.lambda * present : options.alpha.value_or(1);
    expected.col(j) =
        reference_ridge(kernel, wanted.col(j), weights.col(j), alpha, options.intercept);
  }
  for_each_grid(4, [&](Job& job, const Grid& grid) {
    const FeatureSpace space(job, parse_kernel("normalize(wl(h=2))"),
                             share_of(grid.comm, graphs).samples);
    for (const char* solver : {"cholesky", "eigen", "mixed", "iterative"}) {
      SCOPED_TRACE(solver);
      LearnerOptions chosen = options;
      chosen.solver = solver;
      chosen.tolerance = 1e-12;
      const Fit fit = train(job, grid, space, pose_problem(targets, chosen), chosen);
      const Eigen::Map<const Matrix> theta(fit.theta.values().data(), wanted.cols(), wanted.rows());
      const Eigen::Map<const Matrix> intercept(fit.intercepts.data(), 1, wanted.cols());
      EXPECT_LT(difference(theta.transpose(), expected.topRows(wanted.rows())), 1e-10);
      EXPECT_LT(difference(intercept, expected.bottomRows(1)), 1e-10);
      EXPECT_LE(fit.residual, 1e-12);
    }
  });
}

}  // namespace

TEST(DistributedRidge, SeveralTargetsAgreeWithEigen) {
  for (const Index n : {1, 2, 7, 41}) {
    const Matrix wanted = random_matrix(n, 2, 12).array() + 3;
    for (const bool intercept : {true, false}) {
      expect_ridge({.names = {"a", "b"}, .values = to_table(wanted)},
                   {.alpha = 0.05, .intercept = intercept}, wanted, Matrix::Ones(n, 2));
    }
  }
}

TEST(DistributedRidge, EachTargetIsFittedOnTheRowsThatHaveIt) {
  Matrix wanted = random_matrix(30, 3, 13);
  Matrix weights = Matrix::Ones(30, 3);
  for (Index i = 0; i < 30; i += 4) {
    wanted(i, 1) = NAN;
    weights(i, 1) = 0;
  }
  expect_ridge({.names = {"a", "b", "c"}, .values = to_table(wanted)}, {.lambda = 0.01}, wanted,
               weights);
}

TEST(DistributedRidge, ClassesRegressOnSignsAndMayBeBalanced) {
  Targets targets{Task::classification, {"kind"}, {"x", "y", "z"}, Table(24, 1)};
  Matrix wanted = -Matrix::Ones(24, 3);
  Matrix weights(24, 3);
  for (Index i = 0; i < 24; ++i) {
    const Index position = std::min<Index>(i % 6, 2);  // 4, 4 and 16 samples
    targets.values(i, 0) = static_cast<double>(position);
    wanted(i, position) = 1;
    weights.row(i).setConstant(position == 2 ? 0.5 : 2);
  }
  expect_ridge(targets, {}, wanted, Matrix::Ones(24, 3));
  expect_ridge(targets, {.balance_classes = true}, wanted, weights);
}

}  // namespace gramtile
