// gaussian(K) = exp(−d² / (2·sigma²)), or exp(−gamma·d²), where d² = K(x,x) + K(y,y) − 2·K(x,y) is
// the squared distance in K's feature space; and d itself.
#include "kernels/registry.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/transforms/gaussian.cpp"
#include <hwy/foreach_target.h>

#include "kernels/transforms/distance-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace gramtile::HWY_NAMESPACE {

void gaussian_row(std::span<double> row, double row_self, const double* column_selves,
                  double gamma) {
  transform_distances(row, row_self, column_selves, [gamma](auto d, auto squared) HWY_ATTR {
    return flushed_exp(d, hn::Mul(squared, hn::Set(d, -gamma)));
  });
}

void distance_row(std::span<double> row, double row_self, const double* column_selves) {
  transform_distances(row, row_self, column_selves,
                      [](auto /*d*/, auto squared) HWY_ATTR { return hn::Sqrt(squared); });
}

}  // namespace gramtile::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gramtile {
namespace {

HWY_EXPORT(gaussian_row);
HWY_EXPORT(distance_row);

class Distance final : public Transform {
 public:
  void apply(std::span<double> row, double row_term, const double* column_terms) const override {
    HWY_DYNAMIC_DISPATCH(distance_row)(row, row_term, column_terms);
  }
};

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

  void apply(std::span<double> row, double row_term, const double* column_terms) const override {
    HWY_DYNAMIC_DISPATCH(gaussian_row)(row, row_term, column_terms, gamma_);
  }

 private:
  double gamma_;
};

}  // namespace

std::shared_ptr<const Transform> distance_transform() { return std::make_shared<Distance>(); }

KernelEntry gaussian_entry() {
  return {
      .name = "gaussian",
      .description = "exp(-d^2 / (2 sigma^2)) of K's distances; gamma=g instead gives exp(-g d^2)",
      .default_operand = "linear",
      .parameters = {{"sigma", "median"}, {"gamma", ""}},
      .make = make_transformed<Gaussian>};
}

}  // namespace gramtile
#endif
