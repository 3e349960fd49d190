// sinc = Π over coordinates of sin(πu)/(πu), with u = (x − y)/scale: the kernel of band-limited
// functions.
//
// Cost: the dimension, for each pair. The trick: each coordinate's sine and cosine are taken once,
// and a pair needs only the formula for the sine of a difference.
#include <cmath>
#include <numbers>

#include "core/scratch.hpp"
#include "kernels/registry.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/pairwise/sinc.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace gramtile::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// `x` and `y` hold `length` values, then as many sines, then as many cosines.
double sinc_product(const double* x, const double* y, Index length, double frequency) {
  constexpr hn::CappedTag<double, 4> kUpToFour;
  const auto one = hn::Set(kUpToFour, 1.0);
  auto product = one;
  for (Index i = 0; i < length; i += hn::MaxLanes(kUpToFour)) {
    const auto at = [&](const double* values, Index part)
                        HWY_ATTR { return hn::LoadU(kUpToFour, values + part * length + i); };
    const auto angle = hn::Mul(hn::Sub(at(x, 0), at(y, 0)), hn::Set(kUpToFour, frequency));
    const auto sine = hn::Sub(hn::Mul(at(x, 1), at(y, 2)), hn::Mul(at(x, 2), at(y, 1)));
    // For a small angle that difference cancels, and the power series does not.
    const auto square = hn::Mul(angle, angle);
    auto series = one;
    for (const double divisor : {42.0, 20.0, 6.0}) {
      series = hn::NegMulAdd(hn::Mul(square, hn::Set(kUpToFour, 1 / divisor)), series, one);
    }
    const auto small = hn::Lt(square, hn::Set(kUpToFour, 2e-3));
    product = hn::Mul(product, hn::IfThenElse(small, series, hn::Div(sine, angle)));
    // Subnormal numbers would slow all that follows.
    product = hn::IfThenElseZero(hn::Gt(hn::Abs(product), hn::Set(kUpToFour, 1e-70)), product);
  }
  std::array<double, 4> lanes{1, 1, 1, 1};
  hn::StoreU(product, kUpToFour, lanes.data());
  return lanes[0] * lanes[1] * (lanes[2] * lanes[3]);
}

}  // namespace gramtile::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gramtile {
namespace {

HWY_EXPORT(sinc_product);

Index whole_vectors(Index count) { return ceil_div(count, 4) * 4; }

/// Coordinates that are all 0.
void clear_waves(double* waves, Index length) {
  std::fill_n(waves, 2 * length, 0);
  std::fill_n(waves + 2 * length, length, 1);
}

class Sinc final : public PairwiseKernel {
 public:
  explicit Sinc(Arguments& arguments)
      : scale_(arguments.positive("scale")),
        dimension_(arguments.training() != nullptr ? arguments.training()->contents().dimension
                                                   : 0) {}

  void prepare(const Sample& sample, Buffer<std::byte>& bytes) const override {
    const Index length = dimension_ > 0 ? whole_vectors(dimension_) : std::ssize(sample.vector);
    std::vector<double> waves(3 * length);
    std::vector<Index> sparse_indices;
    clear_waves(waves.data(), length);
    for (const auto& [index, value] : sample.vector) {
      const Index place = dimension_ > 0 ? index : std::ssize(sparse_indices);
      if (dimension_ == 0) sparse_indices.push_back(index);
      // The remainder is exact, so large values keep their phase.
      const double angle = std::numbers::pi * (std::remainder(value, 2 * scale_) / scale_);
      waves[place] = value;
      waves[length + place] = std::sin(angle);
      waves[2 * length + place] = std::cos(angle);
    }
    pack(bytes, waves);
    pack(bytes, sparse_indices);
  }

  [[nodiscard]] double value(Packed x, Packed y) const override {
    const std::array waves{unpack<double>(x), unpack<double>(y)};
    if (dimension_ > 0) return product(waves[0].data(), waves[1].data(), whole_vectors(dimension_));

    const std::array own{unpack<Index>(x), unpack<Index>(y)};
    Scratch<Index> either(std::ssize(own[0]) + std::ssize(own[1]));
    const Index length =
        whole_vectors(std::ranges::set_union(own[0], own[1], either.data()).out - either.data());
    Scratch<double> spread(6 * length);
    for (const int side : {0, 1}) {
      double* const target = spread.data() + side * 3 * length;
      clear_waves(target, length);
      const Index count = std::ssize(own[side]);
      for (Index i = 0, place = 0; i < count; ++i) {
        while (either.data()[place] != own[side][i]) ++place;
        for (const int part : {0, 1, 2})
          target[part * length + place] = waves[side][part * count + i];
      }
    }
    return product(spread.data(), spread.data() + 3 * length, length);
  }

  [[nodiscard]] double cost(Packed /*x*/) const override { return 0; }
  [[nodiscard]] Part part() const override { return Part::vector; }

 private:
  [[nodiscard]] double product(const double* x, const double* y, Index length) const {
    return HWY_DYNAMIC_DISPATCH(sinc_product)(x, y, length, std::numbers::pi / scale_);
  }

  double scale_;
  Index dimension_;  ///< 0 for sparse vectors.
};

}  // namespace

KernelEntry sinc_entry() {
  return {.name = "sinc",
          .description = "product over coordinates of sin(pi u) / (pi u), u = (x - y) / scale",
          .parameters = {{"scale", "1"}},
          .make = [](Arguments& arguments) {
            return Kernel::Pairwise(std::make_shared<Sinc>(arguments));
          }};
}

}  // namespace gramtile
#endif
