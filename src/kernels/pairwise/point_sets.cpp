// Points are stored eight abreast, as a matrix product would pack them, but once for each graph and
// not once for each pair. The two products and the exponential then share one pass in registers,
// and a distance is a sum of squared differences, which loses no digits far from the origin.
#include "kernels/pairwise/point_sets.hpp"

#include <bit>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/pairwise/point_sets.cpp"
#include <hwy/foreach_target.h>

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

#include "kernels/pairwise/point_panels.hpp"

HWY_BEFORE_NAMESPACE();
namespace gramtile::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<double, kAbreast> kPanelTag;
using Vector = hn::Vec<decltype(kPanelTag)>;
constexpr Index kPanelLanes = hn::MaxLanes(kPanelTag);
/// A block of kPanelLanes points by kAbreast points takes kAbreast vectors.
constexpr Index kAcross = kAbreast / kPanelLanes;
using Block = Vector[kAbreast];  // NOLINT(modernize-avoid-c-arrays)

template <class Accumulate>
HWY_INLINE void sum_lines(const double* x, const double* y, Index lines, Block& sums,
                          const Accumulate& accumulate) {
#pragma GCC unroll 8
  for (Vector& sum : sums) sum = hn::Zero(kPanelTag);
  for (Index line = 0; line < lines; ++line, x += kAbreast, y += kAbreast) {
#pragma GCC unroll 8
    for (Index i = 0; i < kAbreast; ++i) {
      sums[i] = accumulate(hn::Set(kPanelTag, x[i / kAcross]),
                           hn::LoadU(kPanelTag, y + i % kAcross * kPanelLanes), sums[i]);
    }
  }
}

/// `x` points at kPanelLanes points in a panel, and `y` at a whole panel.
HWY_INLINE Vector block_sum(const double* x, const double* y, Index dimension, Index depth,
                            double gamma) {
  Block squares;
  Block products;
  const auto add_square = [](Vector a, Vector b, Vector sum)
                              HWY_ATTR { return hn::MulAdd(hn::Sub(a, b), hn::Sub(a, b), sum); };
  const auto add_product = [](Vector a, Vector b, Vector sum)
                               HWY_ATTR { return hn::MulAdd(a, b, sum); };
  const Index weights = (1 + dimension) * kAbreast;
  sum_lines(x + kAbreast, y + kAbreast, dimension, squares, add_square);
  sum_lines(x + weights, y + weights, depth, products, add_product);

  const hn::RebindToSigned<decltype(kPanelTag)> as_label;
  Vector total = hn::Zero(kPanelTag);
#pragma GCC unroll 8
  for (Index i = 0; i < kAbreast; ++i) {
    const auto same =
        hn::Eq(hn::BitCast(as_label, hn::Set(kPanelTag, x[i / kAcross])),
               hn::BitCast(as_label, hn::LoadU(kPanelTag, y + i % kAcross * kPanelLanes)));
    // Values too small to matter would be subnormal, which slows all later arithmetic.
    const Vector least = hn::Set(kPanelTag, -300.0);
    const Vector exponent = hn::Mul(squares[i], hn::Set(kPanelTag, -gamma));
    const auto counts = hn::And(hn::RebindMask(kPanelTag, same), hn::Gt(exponent, least));
    total = hn::MulAdd(hn::Exp(kPanelTag, hn::Max(exponent, least)),
                       hn::IfThenElseZero(counts, products[i]), total);
  }
  return total;
}

double point_sum(const PointPanels& x, const PointPanels& y, double gamma) {
  const Index depth = std::min(x.shape.depth, y.shape.depth);
  const Index rows = x.shape.points / x.shape.copies;
  Vector total = hn::Zero(kPanelTag);
  for (Index column = 0; column < y.shape.points; column += kAbreast) {
    for (Index row = 0; row < rows; row += kPanelLanes) {
      total = hn::Add(total, block_sum(x.at(row), y.at(column), x.shape.dimension, depth, gamma));
    }
  }
  return hn::GetLane(hn::SumOfLanes(kPanelTag, total)) * static_cast<double>(x.shape.copies);
}

}  // namespace gramtile::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gramtile {

HWY_EXPORT(point_sum);

void PointSetKernel::prepare(const Sample& sample, Buffer<std::byte>& bytes) const {
  const PointSet set = points_of(sample.graph);
  const Index copies = set.mirrored ? 2 : 1;
  const Index each = set.places.rows() / copies;
  // A mirror image starts a panel of its own, so that rows can stop before it.
  const Index span = set.mirrored ? ceil_div(each, kAbreast) * kAbreast : each;
  const PointPanels::Shape shape{span * copies, copies, set.places.columns(),
                                 set.weights.columns()};
  std::vector<double> values(ceil_div(shape.points, kAbreast) * shape.panel_size());
  for (Index i = 0; i < set.places.rows(); ++i) {
    double* line = &values[shape.offset(i / each * span + i % each)];
    *line = std::bit_cast<double>(set.tags.empty() ? Label{0} : set.tags[i]);
    for (const double coordinate : set.places.row(i)) *(line += kAbreast) = coordinate;
    for (const double weight : set.weights.row(i)) *(line += kAbreast) = weight;
  }
  pack(bytes, std::array{shape});
  pack(bytes, values);
}

double PointSetKernel::value(Packed x, Packed y) const {
  return HWY_DYNAMIC_DISPATCH(point_sum)(PointPanels(x), PointPanels(y), gamma_);
}

double PointSetKernel::cost(Packed x) const {
  const PointPanels::Shape shape = PointPanels(x).shape;
  const auto lines = static_cast<double>(2 * shape.dimension + shape.depth);
  return (static_cast<double>(shape.points) + 0.5 * kAbreast) * std::sqrt(1.5 + 0.05 * lines);
}

}  // namespace gramtile
#endif
