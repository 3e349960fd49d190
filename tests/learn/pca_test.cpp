#include "learn/pca.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "support/ranks.hpp"
#include "support/reference.hpp"

namespace gramtile {
namespace {

void expect_components(Index n, const ComponentOptions& options) {
  SCOPED_TRACE(n);
  const std::vector<TestGraph> graphs = random_graphs(n, 21);
  const Matrix kernel = reference_wl(graphs, 2);
  const Matrix centring = Matrix::Identity(n, n).array() - 1 / static_cast<double>(n);
  const Matrix centred = centring * kernel * centring;
  const ReferencePairs pairs = reference_eigenpairs(centred);
  const Index rank = (pairs.values.array() > 1e-12 * pairs.values[0]).count();
  const Index count = std::min(options.count.value_or(n), rank);
  const Eigen::VectorXd values = pairs.values.head(count);
  Matrix scores = pairs.vectors.leftCols(count) * values.cwiseSqrt().asDiagonal();
  for (Index j = 0; j < count; ++j) {
    Index first = 0;
    while (std::abs(scores(first, j)) < scores.col(j).cwiseAbs().maxCoeff() - 1e-9) ++first;
    if (scores(first, j) < 0) scores.col(j) *= -1;
  }

  for_each_grid(4, [&](Job& job, const Grid& grid) {
    const FeatureSpace space(job, parse_kernel("wl(h=2)"), share_of(grid.comm, graphs).samples);
    const PrincipalComponents found = find_components(job, grid, space, options);
    const auto column = [](const std::vector<double>& numbers) -> Matrix {
      return Eigen::Map<const Matrix>(numbers.data(), std::ssize(numbers), 1);
    };
    EXPECT_LT(difference(column(found.eigenvalues), values), 1e-9);
    EXPECT_LT(difference(column(found.explained_variance_ratio), values / centred.trace()), 1e-12);
    EXPECT_LT(difference(gather_rows(grid.comm, found.scores), scores), 1e-8);
    const Matrix projected = kernel * gather_rows(grid.comm, found.model.coefficients) +
                             column(found.model.intercept).transpose().replicate(n, 1);
    EXPECT_LT(difference(projected, scores), 1e-8);
  });
}

}  // namespace

TEST(DistributedPca, AFewComponentsAgreeWithEigen) { expect_components(50, {.count = 4}); }

TEST(DistributedPca, TheIterativeSolverAgreesWithEigen) {
  expect_components(150, {.count = 4, .solver = "iterative", .tolerance = 1e-12});
  for (const Index n : {2, 5, 27})
    expect_components(n, {.all = true, .solver = "iterative", .tolerance = 1e-12});
}

TEST(DistributedPca, AllComponentsAgreeWithEigen) {
  for (const Index n : {2, 5, 27}) expect_components(n, {.all = true});
}

}  // namespace gramtile
