// Slow, obvious twins of the fast paths. They share no code with them.
#pragma once

#include <Eigen/Core>
#include <vector>

#include "core/table.hpp"
#include "support/graphs.hpp"

namespace gramtile {

using Matrix = Eigen::MatrixXd;

/// Colour refinement with sorting and a dictionary. No rounds give the vertex histogram.
Matrix reference_wl(const std::vector<TestGraph>& graphs, int rounds, bool edge_labels = true,
                    bool minima = false);
Matrix reference_edge_histogram(const std::vector<TestGraph>& graphs);
Matrix reference_normalize(const Matrix& kernel);
Matrix reference_tanimoto(const Matrix& kernel);

Matrix reference_solve(const Matrix& matrix, const Matrix& sides);

struct ReferencePairs {
  Eigen::VectorXd values;  ///< Largest first.
  Matrix vectors;
};
ReferencePairs reference_eigenpairs(const Matrix& matrix);

Matrix random_matrix(Index rows, Index columns, std::uint64_t seed);
Matrix to_matrix(const Table& table);
Table to_table(const Matrix& matrix);
/// Every rank's rows. Collective.
Matrix gather_rows(const Communicator& comm, const Table& share);
/// The largest difference between entries; infinite if the shapes differ, or if any is NaN.
double difference(const Matrix& a, const Matrix& b);

}  // namespace gramtile
