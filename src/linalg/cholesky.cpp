#include "linalg/cholesky.hpp"

#include <cmath>

#include "core/errors.hpp"
#include "linalg/lapack.hpp"
#include "linalg/scalapack.hpp"
#include "linalg/shares.hpp"

namespace gramtile {
namespace {

/// A NaN anywhere in a row of the factor reaches that row's diagonal entry. Collective.
template <class T>
void require_finite_factor(const Distributed<T>& factor) {
  bool finite = true;
  for (Index j = 0; j < factor.columns().local_size(); ++j) {
    const Range lower = factor.lower_rows(j);
    finite = finite && (lower.empty() || std::isfinite(factor.local(lower.begin, j)));
  }
  if (factor.grid().comm.any(!finite)) fail("the matrix holds a value that is not finite");
}

void require_accepted(int info) {
  if (info < 0) throw std::logic_error(fmt::format("ScaLAPACK rejected argument {}", -info));
}

template <class T, class ForDouble, class ForFloat>
auto routine_for(ForDouble for_double, ForFloat for_float) {
  return std::get < std::is_same_v<T, float> ? 1 : 0 > (std::pair(for_double, for_float));
}

}  // namespace

template <class T>
std::optional<Index> factorise_cholesky(Distributed<T>& matrix) {
  int info = 0;
  routine_for<T>(pdpotrf_, pspotrf_)("L", Int(matrix.rows().size), matrix.data(), &kFirst, &kFirst,
                                     matrix.descriptor().data(), &info, 1);
  require_accepted(info);
  if (const Index order = matrix.grid().comm.max(Index{info}); order > 0) return order - 1;
  // pdpotrf reports success on a matrix that holds a NaN.
  require_finite_factor(matrix);
  return std::nullopt;
}

template <class T>
Table solve_cholesky(const Distributed<T>& factor, const Table& right_sides) {
  const Index n = right_sides.rows();
  const Index count = right_sides.columns();
  Distributed<T> sides = factor.sibling(n, count);
  sides.assign(right_sides);
  if (count == 1) {
    // The routine for matrices would copy the whole factor into panels, twice.
    for (const char* form : {"N", "T"}) {
      routine_for<T>(pdtrsv_, pstrsv_)("L", form, "N", Int(n), factor.data(), &kFirst, &kFirst,
                                       factor.descriptor().data(), sides.data(), &kFirst, &kFirst,
                                       sides.descriptor().data(), &kFirst);
    }
  } else {
    int info = 0;
    routine_for<T>(pdpotrs_, pspotrs_)("L", Int(n), Int(count), factor.data(), &kFirst, &kFirst,
                                       factor.descriptor().data(), sides.data(), &kFirst, &kFirst,
                                       sides.descriptor().data(), &info, 1);
    require_accepted(info);
  }
  const Communicator& comm = factor.grid().comm;
  return whole_table(comm, sides.share_of_rows(Partition::even(comm, n), {0, count}));
}

template std::optional<Index> factorise_cholesky(Distributed<double>&);
template std::optional<Index> factorise_cholesky(Distributed<float>&);
template Table solve_cholesky(const Distributed<double>&, const Table&);
template Table solve_cholesky(const Distributed<float>&, const Table&);

void solve_lower(const DistributedMatrix& factor, DistributedMatrix& sides) {
  const double one = 1;
  pdtrsm_("L", "L", "N", "N", Int(sides.rows().size), Int(sides.columns().size), &one,
          factor.data(), &kFirst, &kFirst, factor.descriptor().data(), sides.data(), &kFirst,
          &kFirst, sides.descriptor().data());
}

void invert_cholesky(DistributedMatrix& factor) {
  int info = 0;
  pdpotri_("L", Int(factor.rows().size), factor.data(), &kFirst, &kFirst,
           factor.descriptor().data(), &info, 1);
  require_accepted(info);
}

double cholesky_flops(Index n) {
  constexpr double kShareOfProductRate = 0.75;
  return std::pow(n, 3) / 3 / kShareOfProductRate;
}

double cholesky_seconds(int ranks, Index n) { return seconds_for_flops(cholesky_flops(n) / ranks); }

}  // namespace gramtile
