#include "linalg/dense.hpp"

#include "core/errors.hpp"
#include "core/timer.hpp"
#include "linalg/lapack.hpp"

namespace gramtile {

// BLAS stores by columns, so it sees every matrix transposed, and the factors change places.
void add_product(const Operand& left, const Operand& right, const Tile& sum, double scale) {
  if (sum.rows == 0 || sum.columns == 0 || left.columns() == 0) return;
  const auto form = [](bool is_transposed) { return is_transposed ? "T" : "N"; };
  const double one = 1;
  if (sum.columns == 1) {
    dgemv_(form(!left.is_transposed), Int(left.tile.columns), Int(left.tile.rows), &scale,
           left.tile.data, Int(left.tile.stride), right.tile.data,
           Int(right.is_transposed ? 1 : right.tile.stride), &one, sum.data, Int(sum.stride), 1);
    return;
  }
  dgemm_(form(right.is_transposed), form(left.is_transposed), Int(sum.columns), Int(sum.rows),
         Int(left.columns()), &scale, right.tile.data, Int(right.tile.stride), left.tile.data,
         Int(left.tile.stride), &one, sum.data, Int(sum.stride), 1, 1);
}

Table product_of(const Operand& left, const Operand& right) {
  Table product(left.rows(), right.columns());
  add_product(left, right, tile_of(product));
  return product;
}

Table transpose(const Table& table) {
  Table turned(table.columns(), table.rows());
  for (Index i = 0; i < table.rows(); ++i) {
    for (Index j = 0; j < table.columns(); ++j) turned(j, i) = table(i, j);
  }
  return turned;
}

Table lower_row_products(const Table& table) {
  Table products(table.rows(), table.rows());
  if (table.values().empty()) return products;
  const double one = 1;
  dsyrk_("U", "T", Int(table.rows()), Int(table.columns()), &one, table.values().data(),
         Int(table.columns()), &one, products.values().data(), Int(table.rows()), 1, 1);
  return products;
}

void factorise_local_cholesky(Table& matrix) {
  if (matrix.rows() == 0) return;
  int info = 0;
  dpotrf_("U", Int(matrix.rows()), matrix.values().data(), Int(matrix.rows()), &info, 1);
  if (info != 0) fail("LAPACK's Cholesky factorisation failed (info {})", info);
}

void solve_local_cholesky(const Table& factor, Table& sides) {
  for (Index j = 0; j < sides.columns() && sides.rows() > 0; ++j) {
    for (const char* form : {"T", "N"}) {
      dtrsv_("U", form, "N", Int(factor.rows()), factor.values().data(), Int(factor.rows()),
             &sides(0, j), Int(sides.columns()), 1, 1, 1);
    }
  }
}

Eigenpairs local_eigenpairs(Table matrix, Index count) {
  const Index n = matrix.rows();
  if (count == 0) return {{}, Table(n, 0)};
  std::vector<double> values(n);
  Table vectors(count, n);
  std::vector<double> work(96 * n);
  std::vector<int> integers(12 * n);
  const double unused = 0;
  int found = 0;
  int info = 0;
  dsyevr_("V", count == n ? "A" : "I", "U", Int(n), matrix.values().data(), Int(n), &unused,
          &unused, Int(n - count + 1), Int(n), &unused, &found, values.data(),
          vectors.values().data(), Int(n), &integers[10 * n], work.data(), Int(std::ssize(work)),
          integers.data(), Int(10 * n), &info, 1, 1, 1);
  if (info != 0 || found != count) fail("LAPACK's eigensolver failed (info {})", info);
  std::vector<Index> falling = indices({0, count});
  std::ranges::reverse(falling);
  return {pick(values, falling), transpose(vectors.pick_rows(falling))};
}

double seconds_for_flops(double flops) {
  constexpr double kNegligible = 2e10;
  if (flops < kNegligible) return 0;
  constexpr Index kOrder = 512;
  const Table factor(kOrder, kOrder, 1);
  Table sum(kOrder, kOrder);
  const auto time_product = [&] {
    const Stopwatch watch;
    add_product(factor, factor, tile_of(sum));
    return watch.seconds();
  };
  // BLAS sets up its buffers and wakes its threads in the first calls.
  double best = time_product();
  for (int repeat = 0; repeat < 7; ++repeat) best = std::min(best, time_product());
  return best * flops / (2.0 * kOrder * kOrder * kOrder);
}

}  // namespace gramtile
