#include "linalg/dense.hpp"

// BLAS picks its vector instructions at run time, which Eigen's own loops cannot.
#define EIGEN_USE_BLAS
#include <Eigen/Core>

#include "core/timer.hpp"

namespace gramtile {

void add_product(const Tile& tile, const Table& factor, Index first_factor_row, Table& sum,
                 Index first_row) {
  using RowMajor = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
  const Eigen::Map<const RowMajor, 0, Eigen::OuterStride<>> left(tile.data, tile.rows, tile.columns,
                                                                 Eigen::OuterStride<>(tile.stride));
  const Eigen::Map<const RowMajor> right(factor.row(first_factor_row).data(), tile.columns,
                                         factor.columns());
  Eigen::Map<RowMajor>(sum.row(first_row).data(), tile.rows, sum.columns()).noalias() +=
      left * right;
}

double seconds_for_flops(double flops) {
  constexpr double kNegligible = 2e10;
  if (flops < kNegligible) return 0;
  constexpr Index kOrder = 512;
  Table left(kOrder, kOrder, 1);
  const Table right(kOrder, kOrder, 1);
  Table sum(kOrder, kOrder);
  const auto time_product = [&] {
    const Stopwatch watch;
    add_product({left.values().data(), kOrder, kOrder, kOrder}, right, 0, sum, 0);
    return watch.seconds();
  };
  time_product();  // BLAS sets up its buffers in the first call
  return time_product() * flops / (2.0 * kOrder * kOrder * kOrder);
}

}  // namespace gramtile
