#include "support/reference.hpp"

#include <Eigen/Eigenvalues>
#include <Eigen/LU>
#include <cmath>

#include "core/random.hpp"

namespace gramtile {
namespace {

using Counts = std::map<Index, double>;

Matrix overlaps(const std::vector<Counts>& counts, bool minima) {
  Matrix kernel = Matrix::Zero(std::ssize(counts), std::ssize(counts));
  for (Index i = 0; i < kernel.rows(); ++i) {
    for (Index j = 0; j <= i; ++j) {
      for (const auto& [feature, count] : counts[i]) {
        const auto other = counts[j].find(feature);
        if (other == counts[j].end()) continue;
        kernel(i, j) += minima ? std::min(count, other->second) : count * other->second;
      }
      kernel(j, i) = kernel(i, j);
    }
  }
  return kernel;
}

template <class Entry>
Matrix matrix_of(Index rows, Index columns, const Entry& entry) {
  Matrix matrix(rows, columns);
  for (Index i = 0; i < rows; ++i) {
    for (Index j = 0; j < columns; ++j) matrix(i, j) = entry(i, j);
  }
  return matrix;
}

}  // namespace

Matrix reference_wl(const std::vector<TestGraph>& graphs, int rounds, bool edge_labels,
                    bool minima) {
  using Neighbours = std::vector<std::pair<Index, Label>>;
  std::map<std::tuple<int, Index, Neighbours>, Index> dictionary;
  std::vector<Counts> counts;
  for (const TestGraph& graph : graphs) {
    Counts& own = counts.emplace_back();
    std::vector<Index> colours = graph.labels;
    for (int round = 0; round <= rounds; ++round) {
      std::vector<Neighbours> around(colours.size());
      for (const auto& [ends, label] : graph.edges) {
        if (round == 0) break;
        around[ends.first].emplace_back(colours[ends.second], edge_labels ? label : 0);
        around[ends.second].emplace_back(colours[ends.first], edge_labels ? label : 0);
      }
      for (std::size_t v = 0; v < colours.size(); ++v) {
        std::ranges::sort(around[v]);
        colours[v] =
            dictionary.try_emplace({round, colours[v], around[v]}, dictionary.size()).first->second;
        own[colours[v]] += 1;
      }
    }
  }
  return overlaps(counts, minima);
}

Matrix reference_edge_histogram(const std::vector<TestGraph>& graphs) {
  std::vector<Counts> counts(graphs.size());
  for (std::size_t i = 0; i < graphs.size(); ++i) {
    for (const auto& [ends, label] : graphs[i].edges) counts[i][label] += 1;
  }
  return overlaps(counts, false);
}

Matrix reference_normalize(const Matrix& kernel) {
  return matrix_of(kernel.rows(), kernel.cols(), [&](Index i, Index j) {
    return kernel(i, j) == 0 ? 0 : kernel(i, j) / std::sqrt(kernel(i, i) * kernel(j, j));
  });
}

Matrix reference_tanimoto(const Matrix& kernel) {
  return matrix_of(kernel.rows(), kernel.cols(), [&](Index i, Index j) {
    return kernel(i, j) == 0 ? 0 : kernel(i, j) / (kernel(i, i) + kernel(j, j) - kernel(i, j));
  });
}

Matrix reference_solve(const Matrix& matrix, const Matrix& sides) {
  return matrix.partialPivLu().solve(sides);
}

ReferencePairs reference_eigenpairs(const Matrix& matrix) {
  const Eigen::SelfAdjointEigenSolver<Matrix> solver(matrix);
  return {solver.eigenvalues().reverse(), solver.eigenvectors().rowwise().reverse()};
}

Matrix random_matrix(Index rows, Index columns, std::uint64_t seed) {
  Random random(seed, 0);
  return matrix_of(rows, columns, [&](Index, Index) { return random.uniform() - 0.5; });
}

Matrix to_matrix(const Table& table) { return matrix_of(table.rows(), table.columns(), table); }

Table to_table(const Matrix& matrix) {
  Table table(matrix.rows(), matrix.cols());
  for (Index i = 0; i < table.rows(); ++i) {
    for (Index j = 0; j < table.columns(); ++j) table(i, j) = matrix(i, j);
  }
  return table;
}

Matrix gather_rows(const Communicator& comm, const Table& share) {
  const Index rows = comm.sum(share.rows());
  return to_matrix({rows, share.columns(), comm.concatenate(share.values())});
}

double difference(const Matrix& a, const Matrix& b) {
  if (a.rows() != b.rows() || a.cols() != b.cols() || a.hasNaN() || b.hasNaN()) return INFINITY;
  return a.size() == 0 ? 0 : (a - b).cwiseAbs().maxCoeff();
}

}  // namespace gramtile
