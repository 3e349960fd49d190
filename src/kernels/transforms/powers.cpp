// polynomial(K) = (scale·K + offset)^degree, and exponential(K) = exp(scale·K). Both are sums of
// powers of K with no negative weight, and so kernels again.
#include <cmath>

#include "kernels/registry.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/transforms/powers.cpp"
#include <hwy/foreach_target.h>

#include "kernels/transforms/distance-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace gramtile::HWY_NAMESPACE {

void polynomial_row(std::span<double> row, Index degree, double offset, double scale) {
  hn::Transform(hn::ScalableTag<double>(), row.data(), row.size(),
                [=](auto d, auto value) HWY_ATTR {
                  auto square = hn::Add(hn::Mul(value, hn::Set(d, scale)), hn::Set(d, offset));
                  auto power = degree % 2 == 1 ? square : hn::Set(d, 1.0);
                  for (Index rest = degree / 2; rest > 0; rest /= 2) {
                    square = hn::Mul(square, square);
                    if (rest % 2 == 1) power = hn::Mul(power, square);
                  }
                  return power;
                });
}

void exponential_row(std::span<double> row, double scale) {
  hn::Transform(hn::ScalableTag<double>(), row.data(), row.size(),
                [=](auto d, auto value) HWY_ATTR {
                  const auto exponent = hn::Mul(value, hn::Set(d, scale));
                  return hn::IfThenElse(hn::Gt(exponent, hn::Set(d, 700.0)), hn::Set(d, HUGE_VAL),
                                        flushed_exp(d, exponent));
                });
}

}  // namespace gramtile::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gramtile {
namespace {

HWY_EXPORT(polynomial_row);
HWY_EXPORT(exponential_row);

class Polynomial final : public Transform {
 public:
  explicit Polynomial(Arguments& arguments)
      : degree_(arguments.integer("degree", 0, 1000)),
        offset_(arguments.not_negative("offset")),
        scale_(arguments.positive("scale")) {}

  void apply(std::span<double> row, double /*row_term*/, const double* /*terms*/) const override {
    HWY_DYNAMIC_DISPATCH(polynomial_row)(row, degree_, offset_, scale_);
  }
  [[nodiscard]] bool uses_terms() const override { return false; }

 private:
  Index degree_;
  double offset_;
  double scale_;
};

class Exponential final : public Transform {
 public:
  explicit Exponential(Arguments& arguments) : scale_(arguments.positive("scale")) {}

  void apply(std::span<double> row, double /*row_term*/, const double* /*terms*/) const override {
    HWY_DYNAMIC_DISPATCH(exponential_row)(row, scale_);
  }
  [[nodiscard]] bool uses_terms() const override { return false; }

 private:
  double scale_;
};

}  // namespace

KernelEntry polynomial_entry() {
  return {.name = "polynomial",
          .description = "(scale K + offset)^degree",
          .default_operand = "linear",
          .parameters = {{"degree", "2"}, {"offset", "1"}, {"scale", "1"}},
          .make = make_transformed<Polynomial>};
}

KernelEntry exponential_entry() {
  return {.name = "exponential",
          .description = "exp(scale K)",
          .default_operand = "linear",
          .parameters = {{"scale", "1"}},
          .make = make_transformed<Exponential>};
}

}  // namespace gramtile
#endif
