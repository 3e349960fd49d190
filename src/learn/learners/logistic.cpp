// Kernel logistic regression, by Newton's method with conjugate gradients (Chapelle 2007). Both
// work in the kernel's own inner product, which makes them the same as in feature space: K is never
// inverted, and each step of the inner loop is one pass over it.
#include <cmath>

#include "core/errors.hpp"
#include "learn/learners.hpp"
#include "linalg/symmetric.hpp"

namespace gramtile {
namespace {

/// A point or a direction: f = Σ θᵢ·k(·,xᵢ) + b for each output.
struct Function {
  Function(Index samples, Index outputs)
      : theta(samples, outputs), products(samples, outputs), offsets(1, outputs) {}

  std::array<Table*, 3> parts() { return {&theta, &products, &offsets}; }
  [[nodiscard]] std::array<const Table*, 3> parts() const { return {&theta, &products, &offsets}; }
  [[nodiscard]] double at(Index sample, Index output) const {
    return products(sample, output) + offsets(0, output);
  }

  /// Becomes keep·itself + factor·other.
  void blend(double keep, double factor, const Function& other) {
    for (std::size_t k = 0; k < 3; ++k) {
      const std::span<double> own = parts()[k]->values();
      std::ranges::transform(own, other.parts()[k]->values(), own.begin(),
                             [&](double a, double b) { return keep * a + factor * b; });
    }
  }

  Table theta;
  Table products;  ///< K·θ
  Table offsets;
};

double dot_of(const Table& a, const Table& b) {
  return std::inner_product(a.values().begin(), a.values().end(), b.values().begin(), 0.0);
}

class Logistic final : public MarginSolver {
 public:
  explicit Logistic(MarginProblem problem)
      : problem_(std::move(problem)),
        outputs_(problem_.signs.columns()),
        zero_(problem_.matrix.rows().size, outputs_),
        point_(zero_),
        descent_(zero_),
        newton_(zero_),
        residual_(zero_),
        direction_(zero_) {
    const std::vector<double> selves = pick(diagonal_of(problem_.matrix), problem_.system.samples);
    const double trace = std::reduce(selves.begin(), selves.end());
    // The intercept is given the size of a typical sample, or it would be all or none of the norm.
    offset_scale_ = trace > 0 ? trace / static_cast<double>(selves.size()) : 1;
  }

  void set_cost(double cost) override {
    cost_ = cost;
    const Function origin = gradient_at(zero_);
    first_norm_ = std::sqrt(std::max(inner(origin, origin), 0.0));
    start_newton_step();
  }

  void step() override {
    const Function image = hessian_times(direction_);
    const double curvature = inner(direction_, image);
    if (curvature > 0) {
      const double length = square_ / curvature;
      newton_.blend(1, length, direction_);
      residual_.blend(1, -length, image);
      const double before = std::exchange(square_, inner(residual_, residual_));
      direction_.blend(square_ / before, 1, residual_);
    }
    if (curvature > 0 && square_ > std::max(inner_aim_, rounding_in(residual_))) return;
    const double length = step_length();
    point_.blend(1, length, newton_);
    const double before = status.residual;
    start_newton_step();
    if (!status.finished && length < 1e-9 && status.residual >= before) {
      fail(
          "logistic stalled at a relative gradient of {:.2g}; raise --tolerance, lower --C, or "
          "normalize the kernel",
          status.residual);
    }
  }

  [[nodiscard]] Buffer<double> state() const override {
    Buffer<double> values;
    for (const Function* function : {&point_, &newton_, &residual_, &direction_}) {
      for (const Table* part : function->parts())
        values.insert(values.end(), part->values().begin(), part->values().end());
    }
    return values;
  }
  void restore(std::span<const double> state) override {
    for (Function* function : {&point_, &newton_, &residual_, &direction_}) {
      for (Table* part : function->parts()) {
        std::ranges::copy(state.first(part->values().size()), part->values().begin());
        state = state.subspan(part->values().size());
      }
      if (function == &point_) start_newton_step();
    }
    square_ = inner(residual_, residual_);
  }

  [[nodiscard]] Table coefficients() const override { return point_.theta; }
  [[nodiscard]] Table products() const override { return point_.products; }
  [[nodiscard]] std::vector<double> intercepts() const override {
    return {point_.offsets.values().begin(), point_.offsets.values().end()};
  }

 private:
  /// The ranks may round exponentials differently, and must still take the same branches.
  [[nodiscard]] double agreed(double value) const { return problem_.matrix.grid().comm.max(value); }

  [[nodiscard]] double inner(const Function& a, const Function& b) const {
    return agreed(dot_of(a.theta, b.products) + dot_of(a.offsets, b.offsets) / offset_scale_);
  }
  /// A squared norm below this is lost in the rounding of K·θ.
  [[nodiscard]] double rounding_in(const Function& f) const {
    return agreed(1e-16 * offset_scale_ * dot_of(f.theta, f.theta));
  }

  /// The system's samples × outputs, at `from` + `length`·`along`.
  [[nodiscard]] Table probabilities(const Function& from, double length,
                                    const Function& along) const {
    Table values(problem_.signs.rows(), outputs_);
    for (Index k = 0; k < values.rows(); ++k) {
      const Index i = problem_.system.samples[k];
      for (Index j = 0; j < outputs_; ++j) values(k, j) = from.at(i, j) + length * along.at(i, j);
      to_probabilities(values.row(k));
    }
    return values;
  }

  /// The penalty's part at `f`, plus the losses' with these derivatives. One pass.
  template <class Derivative>
  Function penalty_plus_losses(const Function& f, const Derivative& derivative) {
    Function sum = zero_;
    sum.theta = f.theta;
    for (Index k = 0; k < problem_.signs.rows(); ++k) {
      for (Index j = 0; j < outputs_; ++j) {
        const double term = cost_ * problem_.system.weights[k] * derivative(k, j);
        sum.theta(problem_.system.samples[k], j) += term;
        if (problem_.intercept) sum.offsets(0, j) += offset_scale_ * term;
      }
    }
    // A softmax ignores what all its intercepts share, so rounding must not pile up there.
    const std::span<double> offsets = sum.offsets.values();
    const double mean = std::reduce(offsets.begin(), offsets.end()) / static_cast<double>(outputs_);
    for (double& offset : offsets) offset -= outputs_ > 1 ? mean : 0;
    sum.products = multiply(problem_.matrix, sum.theta);
    status.passes += 1;
    return sum;
  }

  [[nodiscard]] double truth(Index k, Index j) const { return problem_.signs(k, j) > 0 ? 1 : 0; }

  Function gradient_at(const Function& f) {
    chances_ = probabilities(f, 0, f);
    return penalty_plus_losses(f, [&](Index k, Index j) { return chances_(k, j) - truth(k, j); });
  }

  Function hessian_times(const Function& f) {
    std::vector<double> means(chances_.rows());
    for (Index k = 0; k < chances_.rows(); ++k) {
      for (Index j = 0; j < outputs_; ++j)
        means[k] += chances_(k, j) * f.at(problem_.system.samples[k], j);
    }
    return penalty_plus_losses(f, [&](Index k, Index j) {
      return chances_(k, j) * (f.at(problem_.system.samples[k], j) - means[k]);
    });
  }

  void start_newton_step() {
    descent_.blend(0, -1, gradient_at(point_));
    residual_ = direction_ = descent_;
    newton_ = zero_;
    square_ = std::max(inner(descent_, descent_), 0.0);
    status.residual = first_norm_ > 0 ? std::sqrt(square_) / first_norm_ : 0;
    status.finished = status.residual <= problem_.tolerance || square_ <= rounding_in(descent_);
    // Loose far from the minimum, and tight near it.
    inner_aim_ = square_ * std::clamp(status.residual, 1e-4, 1e-2);
  }

  /// By the slope of the objective, which keeps its digits where its value has none left.
  [[nodiscard]] double step_length() const {
    const double linear = dot_of(newton_.theta, point_.products);
    const double quadratic = dot_of(newton_.theta, newton_.products);
    const auto slope = [&](double length) {
      const Table chances = probabilities(point_, length, newton_);
      double sum = 0;
      for (Index k = 0; k < chances.rows(); ++k) {
        for (Index j = 0; j < outputs_; ++j) {
          sum += problem_.system.weights[k] * (chances(k, j) - truth(k, j)) *
                 newton_.at(problem_.system.samples[k], j);
        }
      }
      return agreed(linear + length * quadratic + cost_ * sum);
    };
    if (slope(1) <= 0.1 * std::abs(slope(0))) return 1;
    double low = 0;
    double high = 1;
    while (high - low > 0.1 * high && high > 1e-12)
      (slope((low + high) / 2) < 0 ? low : high) = (low + high) / 2;
    return low;
  }

  MarginProblem problem_;
  Index outputs_;
  double cost_ = 1;
  double offset_scale_ = 1;
  double first_norm_ = 0;  ///< Of the gradient at f = 0.
  double square_ = 0;      ///< The squared norm of the residual.
  double inner_aim_ = 0;
  Table chances_;
  Function zero_;
  Function point_;
  Function descent_;
  Function newton_;
  Function residual_;
  Function direction_;
};

}  // namespace

MarginLearner logistic_learner() {
  return {.name = "logistic",
          .solver = "newton",
          .sharing = Sharing::within_target,
          .tolerance = 1e-6,
          .max_passes = 50000,
          .usual_passes = 200,
          .needs_intercept = false,
          .gives_probabilities = true,
          .make = [](MarginProblem problem) -> std::unique_ptr<MarginSolver> {
            return std::make_unique<Logistic>(std::move(problem));
          }};
}

}  // namespace gramtile
