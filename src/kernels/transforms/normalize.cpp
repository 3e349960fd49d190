// normalize(K) = K(x,y) / √(K(x,x)·K(y,y)), and 0 where that denominator is.
//
// The trick: each sample's reciprocal root is taken once, which leaves two products for an entry.
#include <cmath>

#include "kernels/registry.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/transforms/normalize.cpp"
#include <hwy/foreach_target.h>

#include <hwy/contrib/algo/transform-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace gramtile::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// Equal samples come within a few roundings of 1, and should give exactly that.
constexpr double kAlmostOne = 1 - 0x1p-50;

void normalize_row(std::span<double> row, double row_term, const double* column_terms) {
  hn::Transform1(hn::ScalableTag<double>(), row.data(), row.size(), column_terms,
                 [row_term](auto d, auto value, auto column_term) HWY_ATTR {
                   const auto cosine = hn::Mul(value, hn::Mul(hn::Set(d, row_term), column_term));
                   return hn::IfThenElse(hn::Gt(cosine, hn::Set(d, kAlmostOne)), hn::Set(d, 1.0),
                                         cosine);
                 });
}

}  // namespace gramtile::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gramtile {
namespace {

HWY_EXPORT(normalize_row);

class Normalize final : public Transform {
 public:
  [[nodiscard]] double term(double self) const override {
    return self > 0 ? 1 / std::sqrt(self) : 0;
  }
  void apply(std::span<double> row, double row_term, const double* column_terms) const override {
    HWY_DYNAMIC_DISPATCH(normalize_row)(row, row_term, column_terms);
  }
};

}  // namespace

KernelEntry normalize_entry() {
  return {.name = "normalize",
          .description = "K(x,y) / sqrt(K(x,x) K(y,y))",
          .default_operand = "linear",
          .make = [](Arguments&) { return Kernel::Transformed(std::make_shared<Normalize>()); }};
}

KernelEntry cosine_entry() {
  KernelEntry entry = normalize_entry();
  entry.name = "cosine";
  entry.description = "another name for normalize";
  entry.same_as = "normalize";
  return entry;
}

}  // namespace gramtile
#endif
