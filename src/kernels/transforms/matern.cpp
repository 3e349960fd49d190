// matern(K) = 2^(1−nu)/Γ(nu) · r^nu · K_nu(r), with r = √(2·nu)·d/sigma and d the distance in K's
// feature space. The three usual nu have closed forms, and any other goes through a table.
#include <bit>
#include <cmath>
#include <optional>

#include "kernels/registry.hpp"
#include "kernels/transforms/matern_table.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/transforms/matern.cpp"
#include <hwy/foreach_target.h>

#include "kernels/transforms/distance-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace gramtile::HWY_NAMESPACE {

void closed_matern_row(std::span<double> row, double row_self, const double* column_selves,
                       double nu, double sigma) {
  const double scale = std::sqrt(2 * nu) / sigma;
  const double linear = nu > 1 ? 1 : 0;
  const double square = nu > 2 ? 1.0 / 3 : 0;
  transform_distances(row, row_self, column_selves, [=](auto d, auto squared) HWY_ATTR {
    const auto r = hn::Min(hn::Mul(hn::Sqrt(squared), hn::Set(d, scale)), hn::Set(d, 1e3));
    const auto slope = hn::MulAdd(r, hn::Set(d, square), hn::Set(d, linear));
    return hn::Mul(hn::MulAdd(r, slope, hn::Set(d, 1.0)), flushed_exp(d, hn::Neg(r)));
  });
}

template <class D>
HWY_INLINE hn::Vec<D> tabled_logarithm(D d, hn::Vec<D> z, const MaternTable& table) {
  constexpr int kShift = MaternTable::kPieceShift;
  const hn::RebindToSigned<D> whole;
  const auto bits = hn::BitCast(whole, hn::Max(z, hn::Set(d, MaternTable::kLeast)));
  const auto piece = hn::ShiftRight<kShift>(
      hn::Sub(bits, hn::Set(whole, std::bit_cast<Index>(MaternTable::kLeast))));
  static_assert(MaternTable::kTerms == 8 + 2);
  const auto first = hn::Add(hn::ShiftLeft<3>(piece), hn::ShiftLeft<1>(piece));
  // The bits after those, as the fraction of a number from 2 to 4.
  const auto rest = hn::And(bits, hn::Set(whole, (Index{1} << kShift) - 1));
  const auto place = hn::Sub(
      hn::Or(hn::BitCast(d, hn::ShiftLeft<52 - kShift>(rest)), hn::Set(d, 2.0)), hn::Set(d, 3.0));
  auto sum = hn::Zero(d);
  for (Index k = 0; k < MaternTable::kTerms; ++k) {
    sum = hn::MulAdd(sum, place, hn::GatherIndex(d, table.coefficients() + k, first));
  }
  return sum;
}

void tabled_matern_row(std::span<double> row, double row_self, const double* column_selves,
                       const MaternTable& table, double sigma) {
  const double scale = table.stretch() / (sigma * sigma);
  transform_distances(row, row_self, column_selves, [&](auto d, auto squared) HWY_ATTR {
    const auto z = hn::Min(hn::Mul(squared, hn::Set(d, scale)), hn::Set(d, MaternTable::kMost));
    const auto value = flushed_exp(d, hn::Min(tabled_logarithm(d, z, table), hn::Zero(d)));
    // What lies below the table is left as its negative, for the loop that follows.
    const auto near = hn::IfThenElse(hn::Gt(z, hn::Zero(d)), hn::Neg(z), hn::Set(d, 1.0));
    return hn::IfThenElse(hn::Lt(z, hn::Set(d, MaternTable::kLeast)), near, value);
  });
  for (double& value : row) {
    if (value < 0) value = std::exp(table.logarithm(-value));
  }
}

}  // namespace gramtile::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gramtile {
namespace {

HWY_EXPORT(closed_matern_row);
HWY_EXPORT(tabled_matern_row);

class Matern final : public Transform {
 public:
  explicit Matern(Arguments& arguments)
      : nu_(arguments.positive("nu")), sigma_(arguments.width("sigma")) {
    const bool closed = nu_ == 0.5 || nu_ == 1.5 || nu_ == 2.5;
    if (!closed && arguments.training() != nullptr) table_.emplace(nu_);
  }

  void apply(std::span<double> row, double row_term, const double* column_terms) const override {
    if (table_) {
      HWY_DYNAMIC_DISPATCH(tabled_matern_row)(row, row_term, column_terms, *table_, sigma_);
    } else {
      HWY_DYNAMIC_DISPATCH(closed_matern_row)(row, row_term, column_terms, nu_, sigma_);
    }
  }

 private:
  double nu_;
  double sigma_;
  std::optional<MaternTable> table_;
};

}  // namespace

KernelEntry matern_entry() {
  return {.name = "matern",
          .description = "Matern function of K's distances; a smaller nu gives rougher functions",
          .default_operand = "linear",
          .parameters = {{"nu", "1.5"}, {"sigma", "median"}},
          .make = make_transformed<Matern>};
}

}  // namespace gramtile
#endif
