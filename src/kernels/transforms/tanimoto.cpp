// tanimoto(K) = K(x,y) / (K(x,x) + K(y,y) − K(x,y)), and 0 where that denominator is. Of `wl_oa`,
// it is the Tanimoto similarity of count fingerprints that chemists know.
#include "kernels/registry.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/transforms/tanimoto.cpp"
#include <hwy/foreach_target.h>

#include <hwy/contrib/algo/transform-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace gramtile::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

void tanimoto_row(std::span<double> row, double row_self, const double* column_selves) {
  hn::Transform1(hn::ScalableTag<double>(), row.data(), row.size(), column_selves,
                 [row_self](auto d, auto value, auto column_self) HWY_ATTR {
                   const auto either = hn::Sub(hn::Add(hn::Set(d, row_self), column_self), value);
                   return hn::IfThenElseZero(hn::Gt(either, hn::Zero(d)), hn::Div(value, either));
                 });
}

}  // namespace gramtile::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gramtile {
namespace {

HWY_EXPORT(tanimoto_row);

class Tanimoto final : public Transform {
 public:
  void apply(std::span<double> row, double row_term, const double* column_terms) const override {
    HWY_DYNAMIC_DISPATCH(tanimoto_row)(row, row_term, column_terms);
  }
};

}  // namespace

KernelEntry tanimoto_entry() {
  return {.name = "tanimoto",
          .description = "K(x,y) / (K(x,x) + K(y,y) - K(x,y))",
          .default_operand = "linear",
          .make = [](Arguments&) { return Kernel::Transformed(std::make_shared<Tanimoto>()); }};
}

}  // namespace gramtile
#endif
