// The support vector machine, by decomposition of its dual (Joachims 1999; Wen et al. 2018). Each
// round takes a few hundred samples that violate the optimality conditions, and every rank solves
// for them alike. A round costs two collective sums: their block of K, and the change in K·θ.
//
// With a large C, far more samples are free than a round holds, and the rounds zigzag. So every few
// rounds it also leaps along the way that θ has come (the method of parallel tangents).
#include <cmath>
#include <deque>

#include "core/errors.hpp"
#include "learn/learners.hpp"
#include "learn/learners/working_set.hpp"
#include "linalg/symmetric.hpp"

namespace gramtile {
namespace {

/// Half or twice as many are a third slower on one rank: its block should stay in the cache.
constexpr Index kWorkingSetSize = 256;

constexpr Index kRoundsBetweenLeaps = 8;
constexpr std::size_t kLeapsLookedBack = 2;

class Svm final : public MarginSolver {
 public:
  explicit Svm(MarginProblem problem)
      : problem_(std::move(problem)),
        size_(std::ssize(problem_.system.samples)),
        theta_(size_),
        products_(problem_.matrix.rows().size),
        set_(std::min(size_, kWorkingSetSize)) {}

  void set_cost(double cost) override {
    // θ stays feasible at any scale up to the ratio of the costs, so take the best of those.
    double linear = 0;
    double quadratic = 0;
    for (Index k = 0; k < size_; ++k) {
      linear += std::abs(theta_[k]);
      quadratic += theta_[k] * products_[problem_.system.samples[k]];
    }
    const double ratio = cost / cost_;
    const double scale = quadratic > 0 ? std::min(std::max(linear / quadratic, 1.0), ratio) : ratio;
    for (Index k = 0; k < size_; ++k) {
      const double weight = problem_.system.weights[k];
      const bool stays_bound = scale == ratio && std::abs(theta_[k]) == cost_ * weight;
      theta_[k] = std::copysign(
          stays_bound ? cost * weight : std::min(scale * std::abs(theta_[k]), cost * weight),
          sign(k));
    }
    for (double& product : products_) product *= scale;
    cost_ = cost;
    trail_.clear();
    survey();
  }

  void step() override {
    const std::vector<Index> chosen = choose_working_set();
    const std::vector<Index> samples = pick(problem_.system.samples, chosen);
    gather_block(problem_.matrix, samples, set_.kernel);
    for (auto* values : {&set_.theta, &set_.lower, &set_.upper}) std::ranges::fill(*values, 0);
    for (std::size_t w = 0; w < chosen.size(); ++w) {
      set_.theta[w] = theta_[chosen[w]];
      set_.lower[w] = lower(chosen[w]);
      set_.upper[w] = upper(chosen[w]);
      set_.gradient[w] = gradient(chosen[w]);
    }
    // Solving further is wasted, since the other samples will move too.
    set_.optimise(std::max(0.1 * status.residual, 0.5 * problem_.tolerance), 100 * kWorkingSetSize);

    std::vector<double> changes(chosen.size());
    for (std::size_t w = 0; w < chosen.size(); ++w)
      changes[w] = set_.theta[w] - std::exchange(theta_[chosen[w]], set_.theta[w]);
    if (std::ranges::count(changes, 0) == std::ssize(changes)) {
      fail(
          "svm stalled at a residual of {:.2g}, where rounding hides its steps; raise --tolerance, "
          "lower --C, or normalize the kernel",
          status.residual);
    }
    std::ranges::transform(products_, combine_columns(problem_.matrix, samples, changes),
                           products_.begin(), std::plus());
    status.passes += static_cast<double>(chosen.size()) / static_cast<double>(size_);
    if (size_ > kWorkingSetSize && ++rounds_ % kRoundsBetweenLeaps == 0) {
      leap();
    }
    survey();
  }

  [[nodiscard]] Buffer<double> state() const override {
    Buffer<double> values(theta_.begin(), theta_.end());
    values.insert(values.end(), products_.begin(), products_.end());
    return values;
  }
  void restore(std::span<const double> state) override {
    theta_.assign(state.begin(), state.begin() + size_);
    products_.assign(state.begin() + size_, state.end());
    survey();
  }

  [[nodiscard]] Table coefficients() const override {
    Table all(std::ssize(products_), 1);
    for (Index k = 0; k < size_; ++k) all(problem_.system.samples[k], 0) = theta_[k] + 0.0;
    return all;
  }
  [[nodiscard]] Table products() const override {
    return {std::ssize(products_), 1, Buffer<double>(products_.begin(), products_.end())};
  }
  /// As LIBSVM has it: the mean over the free samples, or else the middle of what is allowed.
  [[nodiscard]] std::vector<double> intercepts() const override {
    double sum = 0;
    double count = 0;
    for (Index k = 0; k < size_; ++k) {
      if (theta_[k] == lower(k) || theta_[k] == upper(k)) continue;
      sum += gradient(k);
      count += 1;
    }
    if (count > 0) return {sum / count};
    // A fold may lack one of the classes, or both.
    if (rising_.empty() || falling_.empty()) return {size_ > 0 ? sign(0) : 0};
    return {(std::ranges::min(falling_).first - std::ranges::min(rising_).first) / 2};
  }

 private:
  /// Samples by how much they want to move, the most eager with the smallest first member.
  using Ranking = std::vector<std::pair<double, Index>>;

  /// A point, or a way between two.
  struct Move {
    std::vector<double> theta;
    std::vector<double> products;
  };

  [[nodiscard]] double sign(Index k) const { return problem_.signs(k, 0); }
  [[nodiscard]] double bound(Index k) const {
    return sign(k) * (cost_ * problem_.system.weights[k]);
  }
  [[nodiscard]] double lower(Index k) const { return std::min(bound(k), 0.0); }
  [[nodiscard]] double upper(Index k) const { return std::max(bound(k), 0.0); }
  [[nodiscard]] double gradient(Index k) const {
    return sign(k) - products_[problem_.system.samples[k]];
  }

  /// The multiple of `move` that gains most.
  [[nodiscard]] double best_length(const Move& move) const {
    double slope = 0;
    double curvature = 0;
    for (Index k = 0; k < size_; ++k) {
      slope += move.theta[k] * gradient(k);
      curvature += move.theta[k] * move.products[problem_.system.samples[k]];
    }
    return slope > 0 && curvature > 0 ? slope / curvature : 0;
  }

  /// Cuts `move` back to the bounds, at a constant Σθ. False if the free samples cannot make up for
  /// what is cut.
  bool make_feasible(Move& move) {
    std::vector<double> changes(size_);
    const auto change = [&](Index k, double by) {
      const double allowed =
          std::clamp(move.theta[k] + by, lower(k) - theta_[k], upper(k) - theta_[k]);
      const double made = allowed - std::exchange(move.theta[k], allowed);
      changes[k] += made;
      return made;
    };
    for (Index k = 0; k < size_; ++k) change(k, 0);
    double excess = std::reduce(move.theta.begin(), move.theta.end());
    const double negligible = 1e-15 * cost_;
    for (Index k = 0; k < size_ && std::abs(excess) > negligible; ++k) {
      if (theta_[k] != lower(k) && theta_[k] != upper(k)) excess += change(k, -excess);
    }
    if (std::abs(excess) > negligible) return false;
    std::ranges::transform(move.products,
                           combine_columns(problem_.matrix, problem_.system.samples, changes),
                           move.products.begin(), std::plus());
    return true;
  }

  void leap_from(Move move) {
    std::ranges::transform(theta_, move.theta, move.theta.begin(), std::minus());
    std::ranges::transform(products_, move.products, move.products.begin(), std::minus());
    const double length = std::min(best_length(move), 8.0);
    if (length == 0) return;
    for (auto* values : {&move.theta, &move.products}) {
      for (double& value : *values) value *= length;
    }
    if (!make_feasible(move)) return;
    const double share = std::min(best_length(move), 1.0);
    for (Index k = 0; k < size_; ++k) {
      const double step = share * move.theta[k];
      const bool reaches_upper = step == upper(k) - theta_[k];
      theta_[k] = reaches_upper                  ? upper(k)
                  : step == lower(k) - theta_[k] ? lower(k)
                                                 : std::clamp(theta_[k] + step, lower(k), upper(k));
    }
    for (std::size_t i = 0; i < products_.size(); ++i) products_[i] += share * move.products[i];
    magnification_ = 1 + share * length * magnification_;
  }

  void leap() {
    if (trail_.size() == kLeapsLookedBack) {
      leap_from(trail_.front());
      trail_.pop_front();
    }
    // Each leap repeats the rounding errors of the last, times its length.
    if (magnification_ > 1e3) {
      products_ = combine_columns(problem_.matrix, problem_.system.samples, theta_);
      trail_.clear();
      magnification_ = 1;
    }
    trail_.push_back({theta_, products_});
  }

  void survey() {
    rising_.resize(size_);
    falling_.resize(size_);
    std::size_t rise = 0;
    std::size_t fall = 0;
    // Without branches, which would be taken at random.
    for (Index k = 0; k < size_; ++k) {
      rising_[rise] = {-gradient(k), k};
      falling_[fall] = {gradient(k), k};
      rise += static_cast<std::size_t>(theta_[k] < upper(k));
      fall += static_cast<std::size_t>(theta_[k] > lower(k));
    }
    rising_.resize(rise);
    falling_.resize(fall);
    const auto least = [](const Ranking& ranking) {
      double value = HUGE_VAL;
      for (const auto& entry : ranking) value = std::min(value, entry.first);
      return value;
    };
    status.residual = std::max(0.0, -least(rising_) - least(falling_));
    status.finished = status.residual <= problem_.tolerance;
  }

  /// The last round's newcomers stay, which keeps the rounds from undoing each other.
  std::vector<Index> choose_working_set() {
    if (size_ <= kWorkingSetSize) return indices({0, size_});
    std::vector<Index> chosen = std::exchange(newcomers_, {});
    chosen.resize(std::min(std::ssize(chosen), kWorkingSetSize / 2));
    std::vector<bool> taken(size_);
    for (const Index k : chosen) taken[k] = true;
    const Index each = (kWorkingSetSize - std::ssize(chosen)) / 2;
    for (Ranking* ranking : {&rising_, &falling_}) {
      std::erase_if(*ranking, [&](const auto& entry) { return taken[entry.second]; });
      const auto end = ranking->begin() + std::min(each, std::ssize(*ranking));
      std::nth_element(ranking->begin(), end, ranking->end());
      for (const auto& [eagerness, k] : std::span(ranking->begin(), end)) {
        taken[k] = true;
        chosen.push_back(k);
        newcomers_.push_back(k);
      }
    }
    std::ranges::sort(chosen);
    return chosen;
  }

  MarginProblem problem_;
  Index size_;
  double cost_ = 1;
  std::vector<double> theta_;     ///< Of the system's samples.
  std::vector<double> products_;  ///< Of all samples.
  WorkingSet set_;
  Ranking rising_;
  Ranking falling_;
  std::vector<Index> newcomers_;
  Index rounds_ = 0;
  double magnification_ = 1;
  std::deque<Move> trail_;  ///< The points after the last leaps.
};

}  // namespace

MarginLearner svm_learner() {
  return {.name = "svm",
          .solver = "smo",
          .sharing = Sharing::none,
          .tolerance = 1e-3,
          .max_passes = 20000,
          .usual_passes = 10,
          .needs_intercept = true,
          .gives_probabilities = false,
          .make = [](MarginProblem problem) -> std::unique_ptr<MarginSolver> {
            return std::make_unique<Svm>(std::move(problem));
          }};
}

}  // namespace gramtile
