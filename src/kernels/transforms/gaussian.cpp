// gaussian(K) = exp(−d² / (2·sigma²)), or exp(−gamma·d²), where d² = K(x,x) + K(y,y) − 2·K(x,y) is
// the squared distance in K's feature space.
#include "kernels/registry.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/transforms/gaussian.cpp"
#include <hwy/foreach_target.h>

#include <hwy/contrib/algo/transform-inl.h>
#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace gramtile::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

void gaussian_row(std::span<double> row, double row_self, const double* column_selves,
                  double gamma) {
  hn::Transform1(
      hn::ScalableTag<double>(), row.data(), row.size(), column_selves,
      [row_self, gamma](auto d, auto value, auto column_self) HWY_ATTR {
        const auto selves = hn::Add(hn::Set(d, row_self), column_self);
        const auto squared = hn::Sub(selves, hn::Add(value, value));
        const auto noise = hn::Lt(squared, hn::Mul(selves, hn::Set(d, kDistanceFloor)));
        const auto exponent = hn::Mul(hn::IfThenZeroElse(noise, squared), hn::Set(d, -gamma));
        // Values too small to matter would be subnormal, which slows all later arithmetic.
        const auto least = hn::Set(d, -300.0);
        return hn::IfThenElseZero(hn::Gt(exponent, least), hn::Exp(d, hn::Max(exponent, least)));
      });
}

}  // namespace gramtile::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gramtile {
namespace {

HWY_EXPORT(gaussian_row);

class Gaussian final : public Transform {
 public:
  explicit Gaussian(Arguments& arguments) {
    if (arguments.replaces("gamma", "sigma")) {
      gamma_ = arguments.positive("gamma");
    } else {
      const double sigma = arguments.width("sigma");
      gamma_ = 1 / (2 * sigma * sigma);
    }
  }

  [[nodiscard]] double term(double self) const override { return self; }
  void apply(std::span<double> row, double row_term, const double* column_terms) const override {
    HWY_DYNAMIC_DISPATCH(gaussian_row)(row, row_term, column_terms, gamma_);
  }

 private:
  double gamma_;
};

}  // namespace

KernelEntry gaussian_entry() {
  return {
      .name = "gaussian",
      .description = "exp(-d^2 / (2 sigma^2)) of K's distances; gamma=g instead gives exp(-g d^2)",
      .takes_kernel = true,
      .parameters = {{"sigma", "median"}, {"gamma", ""}},
      .make = [](Arguments& arguments) {
        return Kernel::Transformed(std::make_shared<Gaussian>(arguments));
      }};
}

}  // namespace gramtile
#endif
