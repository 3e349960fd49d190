// Each step raises the θ with the largest gradient, and lowers the one that gains most by that
// (Fan, Chen and Lin 2005).
#include "learn/learners/working_set.hpp"

#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "learn/learners/working_set.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace gramtile::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Doubles = hn::CappedTag<double, WorkingSet::kPadding>;
constexpr Index kLanes = hn::MaxLanes(Doubles());

/// The curvature of a pair of equal samples, which then move as far as their bounds allow.
constexpr double kFlat = 1e-12;

double largest_lane(hn::Vec<Doubles> lanes) {
  return hn::GetLane(hn::MaxOfLanes(Doubles(), lanes));
}

/// Looking for a value again is quicker than carrying its position through the first loop.
Index position_of(const std::vector<double>& values, double wanted) {
  const Doubles d;
  for (Index k = 0; k < std::ssize(values); k += kLanes) {
    const auto equal = hn::Eq(hn::LoadU(d, &values[k]), hn::Set(d, wanted));
    if (!hn::AllFalse(d, equal)) return k + hn::FindFirstTrue(d, equal);
  }
  return 0;
}

class PairSteps {
 public:
  explicit PairSteps(WorkingSet& set)
      : set_(set),
        size_(std::ssize(set.theta)),
        diagonal_(size_),
        scores_(size_),
        no_rise_(size_),
        no_fall_(size_) {
    for (Index k = 0; k < size_; ++k) {
      diagonal_[k] = set.kernel(k, k);
      note_bounds(k);
    }
  }

  void run(double tolerance, Index most_steps) {
    double highest = move_gradient(0, 0, 0);
    for (Index step = 0; step < most_steps && highest > -HUGE_VAL; ++step) {
      const Index i = position_of(scores_, highest);
      const auto [gain, violation] = score_partners(i);
      if (violation <= tolerance || gain <= 0) return;
      const Index j = position_of(scores_, gain);
      highest = move_gradient(i, j, move_pair(i, j));
    }
  }

 private:
  void note_bounds(Index k) {
    no_rise_[k] = set_.theta[k] < set_.upper[k] ? 0 : HUGE_VAL;
    no_fall_[k] = set_.theta[k] > set_.lower[k] ? 0 : HUGE_VAL;
  }

  double move_pair(Index i, Index j) {
    const double curvature = std::max(diagonal_[i] + diagonal_[j] - 2 * set_.kernel(i, j), kFlat);
    const double rise = set_.upper[i] - set_.theta[i];
    const double fall = set_.theta[j] - set_.lower[j];
    const double length = std::min({(set_.gradient[i] - set_.gradient[j]) / curvature, rise, fall});
    set_.theta[i] = length == rise ? set_.upper[i] : set_.theta[i] + length;
    set_.theta[j] = length == fall ? set_.lower[j] : set_.theta[j] - length;
    note_bounds(i);
    note_bounds(j);
    return length;
  }

  /// Returns the largest gradient of those that can rise, and leaves theirs as the scores.
  double move_gradient(Index i, Index j, double length) {
    const Doubles d;
    const double* const risen = &set_.kernel(i, 0);
    const double* const fallen = &set_.kernel(j, 0);
    const double* const no_rise = no_rise_.data();
    double* const gradients = set_.gradient.data();
    double* const scores = scores_.data();
    auto highest = hn::Set(d, -HUGE_VAL);
    for (Index k = 0, size = size_; k < size; k += kLanes) {
      const auto change = hn::Sub(hn::LoadU(d, risen + k), hn::LoadU(d, fallen + k));
      const auto gradient =
          hn::Sub(hn::LoadU(d, gradients + k), hn::Mul(hn::Set(d, length), change));
      const auto score = hn::Sub(gradient, hn::LoadU(d, no_rise + k));
      hn::StoreU(gradient, d, gradients + k);
      hn::StoreU(score, d, scores + k);
      highest = hn::Max(highest, score);
    }
    return largest_lane(highest);
  }

  /// Scores what lowering each would gain. Returns the largest gain, and the largest violation.
  std::pair<double, double> score_partners(Index i) {
    const Doubles d;
    const double* const row = &set_.kernel(i, 0);
    const double* const no_fall = no_fall_.data();
    const double* const gradients = set_.gradient.data();
    const double* const diagonal = diagonal_.data();
    double* const scores = scores_.data();
    const auto own_gradient = hn::Set(d, gradients[i]);
    const auto own_self = hn::Set(d, diagonal[i]);
    auto best = hn::Zero(d);
    auto widest = hn::Zero(d);
    for (Index k = 0, size = size_; k < size; k += kLanes) {
      const auto other = hn::Add(hn::LoadU(d, gradients + k), hn::LoadU(d, no_fall + k));
      const auto gap = hn::Max(hn::Sub(own_gradient, other), hn::Zero(d));
      const auto cross = hn::LoadU(d, row + k);
      const auto curvature =
          hn::Sub(hn::Add(own_self, hn::LoadU(d, diagonal + k)), hn::Add(cross, cross));
      const auto gain = hn::Div(hn::Mul(gap, gap), hn::Max(curvature, hn::Set(d, kFlat)));
      hn::StoreU(gain, d, scores + k);
      best = hn::Max(best, gain);
      widest = hn::Max(widest, gap);
    }
    return {largest_lane(best), largest_lane(widest)};
  }

  WorkingSet& set_;
  Index size_;
  std::vector<double> diagonal_;
  std::vector<double> scores_;
  std::vector<double> no_rise_;  ///< Infinite at the bound, and 0 elsewhere.
  std::vector<double> no_fall_;
};

void optimise_pairs(WorkingSet& set, double tolerance, Index most_steps) {
  PairSteps(set).run(tolerance, most_steps);
}

}  // namespace gramtile::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gramtile {

HWY_EXPORT(optimise_pairs);

WorkingSet::WorkingSet(Index size)
    : kernel((ceil_div(size, kPadding) | 1) * kPadding, (ceil_div(size, kPadding) | 1) * kPadding),
      theta(kernel.rows()),
      lower(theta),
      upper(theta),
      gradient(theta) {}

void WorkingSet::optimise(double tolerance, Index most_steps) {
  HWY_DYNAMIC_DISPATCH(optimise_pairs)(*this, tolerance, most_steps);
}

}  // namespace gramtile
#endif
