// What the transforms of distances share. Highway includes this once for each instruction set.
#if defined(GRAMTILE_DISTANCE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef GRAMTILE_DISTANCE_INL
#undef GRAMTILE_DISTANCE_INL
#else
#define GRAMTILE_DISTANCE_INL
#endif

#include <hwy/contrib/algo/transform-inl.h>
#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

#include "kernels/transform.hpp"

HWY_BEFORE_NAMESPACE();
namespace gramtile::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// Replaces each kernel value by function(tag, d²), where d² = K(x,x) + K(y,y) − 2·K(x,y).
template <class Function>
HWY_INLINE void transform_distances(std::span<double> row, double row_self,
                                    const double* column_selves, const Function& function) {
  hn::Transform1(hn::ScalableTag<double>(), row.data(), row.size(), column_selves,
                 [&](auto d, auto value, auto column_self) HWY_ATTR {
                   const auto selves = hn::Add(hn::Set(d, row_self), column_self);
                   const auto squared = hn::Sub(selves, hn::Add(value, value));
                   const auto noise = hn::Lt(squared, hn::Mul(selves, hn::Set(d, kDistanceFloor)));
                   return function(d, hn::IfThenZeroElse(noise, squared));
                 });
}

/// exp, but 0 where that is too small to matter: subnormal numbers slow all later arithmetic.
template <class D>
HWY_INLINE hn::Vec<D> flushed_exp(D d, hn::Vec<D> exponent) {
  const auto least = hn::Set(d, -300.0);
  return hn::IfThenElseZero(hn::Gt(exponent, least), hn::Exp(d, hn::Max(exponent, least)));
}

}  // namespace gramtile::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
