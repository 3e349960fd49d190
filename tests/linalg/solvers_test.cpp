#include <gmock/gmock.h>

#include <cmath>

#include "linalg/cholesky.hpp"
#include "linalg/eigensolver.hpp"
#include "support/ranks.hpp"
#include "support/reference.hpp"

namespace gramtile {
namespace {

Matrix definite_matrix(Index n) {
  const Matrix root = random_matrix(n, n, n);
  return root * root.transpose() + Matrix::Identity(n, n);
}

/// With NaN above the diagonal, which no solver should look at.
DistributedMatrix distribute_lower(const Grid& grid, Matrix matrix) {
  matrix.triangularView<Eigen::StrictlyUpper>().setConstant(NAN);
  DistributedMatrix distributed(grid, matrix.rows(), matrix.cols());
  distributed.assign(to_table(matrix));
  return distributed;
}

void expect_eigenpairs(const Grid& grid, const Matrix& matrix, const Matrix& values, Index count) {
  SCOPED_TRACE(testing::Message() << count << " of " << matrix.rows());
  const Eigenpairs pairs = largest_eigenpairs(distribute_lower(grid, matrix), count,
                                              Partition::even(grid.comm, matrix.rows()));
  const Matrix vectors = gather_rows(grid.comm, pairs.vectors);
  const Eigen::Map<const Eigen::VectorXd> found(pairs.values.data(), count);
  EXPECT_LT(difference(found, values.topRows(count)), 1e-11);
  EXPECT_LT(difference(matrix * vectors, vectors * found.asDiagonal()), 1e-11);
  EXPECT_LT(difference(vectors.transpose() * vectors, Matrix::Identity(count, count)), 1e-11);
}

}  // namespace

TEST(DistributedCholesky, LeavesASmallScaledResidual) {
  for (const Index n : {1, 3, 8, 29}) {
    const Matrix matrix = definite_matrix(n);
    const Matrix sides = random_matrix(n, 11, 5);
    for_each_grid(4, [&](Job&, const Grid& grid) {
      DistributedMatrix factor = distribute_lower(grid, matrix);
      EXPECT_EQ(factorise_cholesky(factor), std::nullopt);
      const Matrix solved = to_matrix(solve_cholesky(factor, to_table(sides)));
      EXPECT_LT((matrix * solved - sides).norm() / (matrix.norm() * solved.norm()), 1e-15);
    });
  }
}

TEST(DistributedCholesky, FindsAnIndefiniteRowAndNeverAcceptsNan) {
  for_each_grid(4, [&](Job&, const Grid& grid) {
    Matrix matrix = definite_matrix(13);
    matrix(9, 9) = -1;
    DistributedMatrix indefinite = distribute_lower(grid, matrix);
    EXPECT_EQ(factorise_cholesky(indefinite), 9);

    matrix = definite_matrix(13);
    matrix(11, 2) = NAN;
    DistributedMatrix poisoned = distribute_lower(grid, matrix);
    bool accepted = false;
    refusal_of([&] { accepted = !factorise_cholesky(poisoned); });
    EXPECT_FALSE(accepted);
  });
}

TEST(DistributedEigensolver, AgreesWithEigen) {
  for (const Index n : {1, 2, 5, 12, 43}) {
    const Matrix matrix = definite_matrix(n);
    const Matrix values = reference_eigenpairs(matrix).values;
    for (const Index block : {1, 4, 32}) {
      for_each_grid(block, [&](Job&, const Grid& grid) {
        for (const Index count : {std::max<Index>(n / 10, 1), n})
          expect_eigenpairs(grid, matrix, values, count);
      });
    }
  }
}

TEST(DistributedEigensolver, KeepsClustersOrthogonal) {
  const Matrix direction = random_matrix(60, 1, 3);
  const Matrix low_rank = direction * direction.transpose();
  for (const Matrix& matrix : {low_rank, Matrix(Matrix::Identity(60, 60) - low_rank / 20),
                               Matrix(Matrix::Identity(60, 60))}) {
    const Matrix values = reference_eigenpairs(matrix).values;
    for_each_grid(8, [&](Job&, const Grid& grid) {
      for (const Index count : {6, 60}) expect_eigenpairs(grid, matrix, values, count);
    });
  }
}

TEST(IndexLimits, NameTheRanksThatWouldDo) {
  EXPECT_EQ(refusal_of([] { require_indexable({1, 1}, 256, 46'000); }), "(no refusal)");
  EXPECT_THAT(refusal_of([] {
                require_indexable({1, 1}, 256, 46'341);
              }),
              testing::HasSubstr("at least 2 ranks"));

  const std::string message = refusal_of([] { require_indexable({8, 8}, 256, 3'000'000); });
  const int ranks = std::stoi(message.substr(message.find("at least ") + 9));
  EXPECT_GE(ranks, 4191);  // 9e12 elements over 2^31
  EXPECT_LT(ranks, 4400);
  EXPECT_EQ(refusal_of([&] { require_indexable(GridShape::squarest(ranks), 256, 3'000'000); }),
            "(no refusal)");
}

TEST(IndexLimits, CoverTheEigensolversWorkspace) {
  EXPECT_THAT(refusal_of([&] {
                require_eigensolver_indexable({1, 1}, 64, 32'767, 32'767);
              }),
              testing::HasSubstr("use 4 ranks"));
}

}  // namespace gramtile
