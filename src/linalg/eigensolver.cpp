// Two of ScaLAPACK's symmetric eigensolvers: bisection with inverse iteration (pdsyevx) for a few
// pairs, and divide and conquer (pdsyevd) for many. The third, pdsyevr, can return wrong vectors
// and report success.
#include "linalg/eigensolver.hpp"

#include <cmath>
#include <limits>

#include "core/errors.hpp"
#include "core/text.hpp"
#include "linalg/dense.hpp"
#include "linalg/scalapack.hpp"

namespace gramtile {
namespace {

/// Past this share, inverse iteration spends longer reorthogonalising than the full solver takes.
bool wants_few(Index n, Index count) { return count <= n / 10; }

/// In elements, and in 64 bits: ScaLAPACK's own queries overflow, and pdsyevd's asks too little.
double workspace(GridShape shape, Index block, Index order, Index count) {
  const auto fullest = [&](Index size, int processes) {
    return static_cast<double>(
        BlockCyclic{std::max(size, block), block, processes, 0}.local_size());
  };
  const auto n = static_cast<double>(order);
  const auto nb = static_cast<double>(block);
  const double rows = fullest(order, shape.rows);
  const double columns = fullest(order, shape.columns);
  const double panels = 3 * nb * (nb + rows + columns) + 16 * (n + nb);
  if (!wants_few(order, count)) return panels + 2 * rows * columns;

  // The fast reduction to tridiagonal form works on a square grid, and on a copy if it has to.
  const double side = std::floor(std::sqrt(shape.rows * shape.columns));
  const double share = std::ceil(n / side) + 1;
  constexpr double kReductionBlock = 64;
  const double reduction = 2 * (kReductionBlock + 1) * (4 * share + 2) + (share + 3) * share;
  // Twice count·n: for the vectors, and for reorthogonalising them if they form one cluster.
  const double vectors = rows * fullest(count, shape.columns) + 2 * static_cast<double>(count) * n;
  return panels + std::max(reduction, vectors);
}

/// Fills `values` and the first columns of `vectors`, smallest first, and returns how many.
Index solve_eigenproblem(DistributedMatrix& matrix, Index count, std::vector<double>& values,
                         DistributedMatrix& vectors) {
  const Grid& grid = matrix.grid();
  const int n = narrow<int>(matrix.rows().size);
  const int ranks = grid.comm.size();
  const auto work_size = static_cast<int>(workspace(grid.shape, grid.block, n, count));
  const int integer_size = narrow<int>(Index{8} * (Index{n} + ranks) + 32);
  Buffer<double> work;
  grid.comm.together([&] { work.resize(work_size); });
  std::vector<int> integers(integer_size);
  int found = n;
  int info = 0;
  if (wants_few(n, count)) {
    const int lowest = n - narrow<int>(count) + 1;
    const double unused = 0;
    const double tolerance = 2 * std::numeric_limits<double>::min();
    const double cluster_gap = 1e-3;
    int computed = 0;
    std::vector<int> failed(n);
    std::vector<int> clusters(std::size_t{2} * ranks);
    std::vector<double> gaps(ranks);
    pdsyevx_("V", "I", "L", &n, matrix.data(), &kFirst, &kFirst, matrix.descriptor().data(),
             &unused, &unused, &lowest, &n, &tolerance, &found, &computed, values.data(),
             &cluster_gap, vectors.data(), &kFirst, &kFirst, vectors.descriptor().data(),
             work.data(), &work_size, integers.data(), &integer_size, failed.data(),
             clusters.data(), gaps.data(), &info, 1, 1, 1);
  } else {
    pdsyevd_("V", "L", &n, matrix.data(), &kFirst, &kFirst, matrix.descriptor().data(),
             values.data(), vectors.data(), &kFirst, &kFirst, vectors.descriptor().data(),
             work.data(), &work_size, integers.data(), &integer_size, &info, 1, 1);
  }
  grid.comm.together([&] {
    if (info == 0 && found >= count) return;
    fail("ScaLAPACK's eigensolver failed (info {}); try another --components or --block-size",
         info);
  });
  return found;
}

}  // namespace

Eigenpairs largest_eigenpairs(DistributedMatrix matrix, Index count, const Partition& partition) {
  const Index n = matrix.rows().size;
  std::vector<double> values(n);
  DistributedMatrix vectors = matrix.sibling(n, n);
  const Index found = solve_eigenproblem(matrix, count, values, vectors);
  matrix = matrix.sibling(0, 0);  // makes room for the exchange
  // Some ranks are left without the values of a small matrix.
  matrix.grid().comm.broadcast(values);

  const Range largest{found - count, found};
  Eigenpairs pairs{pick(values, indices(largest)), vectors.share_of_rows(partition, largest)};
  std::ranges::reverse(pairs.values);
  for (Index i = 0; i < pairs.vectors.rows(); ++i) std::ranges::reverse(pairs.vectors.row(i));
  return pairs;
}

bool eigensolver_is_indexable(GridShape shape, Index block, Index n, Index count) {
  return is_indexable(shape, block, n) &&
         workspace(shape, block, n, count) <= std::numeric_limits<int>::max();
}

void require_eigensolver_indexable(GridShape shape, Index block, Index n, Index count) {
  if (eigensolver_is_indexable(shape, block, n, count)) return;
  // Whole squares only: they alone shrink the reduction's workspace.
  constexpr int kLargestSide = 4096;
  int side = 1;
  while (side < kLargestSide && !eigensolver_is_indexable({side, side}, block, n, count)) ++side;
  refuse(
      "{} of {} samples on a {}x{} grid pass ScaLAPACK's limit of 2^31 elements for each rank; "
      "use {}, or fewer samples with --sample",
      counted(count, "component"), with_commas(n), shape.rows, shape.columns,
      side < kLargestSide ? fmt::format("{} ranks", side * side) : "fewer components");
}

double eigensolver_bytes(GridShape shape, Index block, Index n, Index count) {
  const double matrix = local_elements(shape, block, n);
  const double vectors = wants_few(n, count)
                             ? matrix * static_cast<double>(count + block) / static_cast<double>(n)
                             : matrix;
  return sizeof(double) * (matrix + vectors + workspace(shape, block, n, count));
}

double eigensolver_seconds(int ranks, Index n, Index count) {
  // Half of the reduction's 4n³/3 operations run at the speed of memory, not of a matrix product.
  const double weight = wants_few(n, count) ? 4 : 8;
  return seconds_for_flops(weight * std::pow(n, 3) / ranks);
}

}  // namespace gramtile
