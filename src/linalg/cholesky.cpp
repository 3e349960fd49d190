#include "linalg/cholesky.hpp"

#include <cmath>

#include "core/errors.hpp"
#include "linalg/dense.hpp"
#include "linalg/scalapack.hpp"

namespace gramtile {
namespace {

/// A NaN anywhere in a row of the factor reaches that row's diagonal entry. Collective.
void require_finite_factor(const DistributedMatrix& factor) {
  bool finite = true;
  for (Index j = 0; j < factor.columns().local_size(); ++j) {
    const Range lower = factor.lower_rows(j);
    finite = finite && (lower.empty() || std::isfinite(factor.local(lower.begin, j)));
  }
  if (factor.grid().comm.any(!finite)) fail("the matrix holds a value that is not finite");
}

}  // namespace

std::optional<Index> factorise_cholesky(DistributedMatrix& matrix) {
  const int n = narrow<int>(matrix.rows().size);
  int info = 0;
  pdpotrf_("L", &n, matrix.data(), &kFirst, &kFirst, matrix.descriptor().data(), &info, 1);
  if (info < 0) throw std::logic_error(fmt::format("pdpotrf rejected argument {}", -info));
  if (const auto order = matrix.grid().comm.max<Index>(info); order > 0) return order - 1;
  // pdpotrf reports success on a matrix that holds a NaN.
  require_finite_factor(matrix);
  return std::nullopt;
}

Table solve_cholesky(const DistributedMatrix& factor, const Table& right_sides) {
  const int n = narrow<int>(right_sides.rows());
  const int count = narrow<int>(right_sides.columns());
  DistributedMatrix sides = factor.sibling(n, count);
  sides.assign(right_sides);
  int info = 0;
  pdpotrs_("L", &n, &count, factor.data(), &kFirst, &kFirst, factor.descriptor().data(),
           sides.data(), &kFirst, &kFirst, sides.descriptor().data(), &info, 1);
  if (info != 0) throw std::logic_error(fmt::format("pdpotrs rejected argument {}", -info));

  const Communicator& comm = factor.grid().comm;
  const Table share = sides.share_of_rows(Partition::even(comm, n), {0, count});
  return {n, count, comm.concatenate(share.values())};
}

double cholesky_seconds(const Grid& grid, Index n) {
  constexpr double kShareOfProductRate = 0.75;
  return seconds_for_flops(std::pow(n, 3) / 3 / grid.comm.size() / kShareOfProductRate);
}

}  // namespace gramtile
