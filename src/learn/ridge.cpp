// Kernel ridge regression: (K + D)·θ + b = y with Σθ = 0, where D holds alpha over each sample's
// weight. With A = K + D, one factorisation gives A⁻¹y and A⁻¹1, and b is the multiple of the
// second that makes θ sum to zero.
#include "learn/ridge.hpp"

#include <cmath>

#include "core/errors.hpp"
#include "core/text.hpp"
#include "gram/assemble.hpp"
#include "gram/multiply.hpp"
#include "linalg/cholesky.hpp"

namespace gramtile {
namespace {

constexpr double kResidualToWarn = 1e-6;
/// Past this the "solution" is rounding noise: the matrix is singular, though it factorised.
constexpr double kResidualToRefuse = 1e-2;

/// Outputs that have the same rows and weights, and so share one factorisation.
struct System {
  std::vector<Index> samples;
  std::vector<double> weights;
  std::vector<Index> outputs;
  double alpha = 0;
};

std::vector<System> group_outputs(const Problem& problem, const LearnerOptions& options) {
  std::vector<System> systems;
  for (Index j = 0; j < problem.wanted.columns(); ++j) {
    System own;
    for (Index i = 0; i < problem.wanted.rows(); ++i) {
      const double weight = problem.weights(i, problem.model.outputs[j].target);
      if (weight == 0) continue;
      own.samples.push_back(i);
      own.weights.push_back(weight);
    }
    own.alpha = options.lambda ? *options.lambda * static_cast<double>(own.samples.size())
                               : options.alpha.value_or(1);
    const auto same = std::ranges::find_if(systems, [&](const System& other) {
      return other.samples == own.samples && other.weights == own.weights;
    });
    (same == systems.end() ? systems.emplace_back(std::move(own)) : *same).outputs.push_back(j);
  }
  return systems;
}

double column_sum(const Table& table, Index column) {
  double sum = 0;
  for (Index i = 0; i < table.rows(); ++i) sum += table(i, column);
  return sum;
}

double mean_wanted(const Problem& problem, const System& system, Index output) {
  double sum = 0;
  for (const Index i : system.samples) sum += problem.wanted(i, output);
  return sum / static_cast<double>(system.samples.size());
}

[[noreturn]] void refuse_singular(std::string_view evidence, double alpha) {
  refuse(
      "the kernel matrix plus alpha = {:g} is not positive definite in double precision ({}), as "
      "happens when samples are duplicates; use a larger --alpha, or normalize the kernel",
      alpha, evidence);
}

DistributedMatrix factorise(Job& job, const Grid& grid, const FeatureSpace& space,
                            const System& system) {
  DistributedMatrix matrix = assemble_lower(job, grid, space, system.samples);
  std::vector<double> ridge = system.weights;
  for (double& value : ridge) value = system.alpha / value;
  matrix.add_to_diagonal(ridge);

  const auto step = job.step("factorising", cholesky_seconds(grid, std::ssize(ridge)));
  if (const std::optional<Index> row = factorise_cholesky(matrix)) {
    refuse_singular(fmt::format("at training sample {}", system.samples[*row] + 1), system.alpha);
  }
  return matrix;
}

/// Fills in the system's columns of `theta`, and its intercepts.
void solve_system(const DistributedMatrix& factor, const Problem& problem, const System& system,
                  bool intercept, Table& theta, std::vector<double>& intercepts) {
  const Index n = std::ssize(system.samples);
  const Index ones = std::ssize(system.outputs);  // the last column
  Table sides(n, ones + 1, 1);
  for (Index j = 0; j < ones; ++j) {
    const Index output = system.outputs[j];
    // Centred, so that a large offset in the targets costs no digits.
    intercepts[output] = intercept ? mean_wanted(problem, system, output) : 0;
    for (Index i = 0; i < n; ++i) {
      sides(i, j) = problem.wanted(system.samples[i], output) - intercepts[output];
    }
  }
  const Table solved = solve_cholesky(factor, sides);
  for (Index j = 0; j < ones; ++j) {
    const double shift = intercept ? column_sum(solved, j) / column_sum(solved, ones) : 0;
    intercepts[system.outputs[j]] += shift;
    for (Index i = 0; i < n; ++i) {
      theta(system.samples[i], system.outputs[j]) = solved(i, j) - shift * solved(i, ones);
    }
  }
}

/// ‖y − (K + D)·θ − b‖ / ‖y − ȳ‖, the largest over the system's outputs, from a sample of rows.
double measure_residual(Job& job, const Multiplier& multiplier, const FeatureSpace& space,
                        const Problem& problem, const System& system, bool intercept,
                        const Table& theta, std::span<const double> intercepts) {
  const Index n = std::ssize(system.samples);
  std::vector<Index> checked(std::min<Index>(n, 512));
  for (Index k = 0; k < std::ssize(checked); ++k) checked[k] = k * n / std::ssize(checked);
  const Table product = multiplier.apply(job, space.training(), pick(system.samples, checked));

  double largest = 0;
  for (const Index j : system.outputs) {
    const double mean = intercept ? mean_wanted(problem, system, j) : 0;
    double spread = 0;
    for (const Index i : system.samples) spread = std::hypot(spread, problem.wanted(i, j) - mean);
    double miss = 0;
    for (Index k = 0; k < std::ssize(checked); ++k) {
      const Index i = system.samples[checked[k]];
      const double ridge = system.alpha / system.weights[checked[k]];
      miss = std::hypot(miss,
                        problem.wanted(i, j) - intercepts[j] - product(k, j) - ridge * theta(i, j));
    }
    miss *= std::sqrt(static_cast<double>(n) / static_cast<double>(checked.size()));
    const double relative = spread > 0 ? miss / spread : miss;
    largest = std::isnan(relative) ? INFINITY : std::max(largest, relative);
  }
  return job.comm().max(largest);
}

}  // namespace

void check_ridge_options(const LearnerOptions& options) {
  if (options.name != "ridge") refuse("there is no learner {}; use ridge", quote(options.name));
  if (options.solver != "auto" && options.solver != "cholesky") {
    refuse("there is no solver {} for ridge; use auto or cholesky", quote(options.solver));
  }
  if (options.alpha && options.lambda) refuse("give --alpha or --lambda, not both");
  const double strength = options.alpha.value_or(options.lambda.value_or(1));
  if (!(strength >= 0 && strength <= 1e290)) {
    refuse("{} must be a finite number that is not negative, not {:g}",
           options.alpha ? "--alpha" : "--lambda", strength);
  }
}

RidgeFit fit_ridge(Job& job, const Grid& grid, const FeatureSpace& space, const Problem& problem,
                   const LearnerOptions& options) {
  const auto phase = job.phase(Phase::solve);
  const std::vector<System> systems = group_outputs(problem, options);
  Index order = 0;
  for (const System& system : systems) order = std::max(order, std::ssize(system.samples));
  require_indexable(grid.shape, grid.block, order);
  job.require_memory(
      sizeof(double) * local_elements(grid.shape, grid.block, order) + assembly_bytes(grid, space),
      fmt::format("the matrix of {}", counted(order, "sample")),
      "use more nodes, or fewer samples with --sample");

  RidgeFit fit{.model = problem.model, .alpha = systems[0].alpha};
  Table theta(problem.wanted.rows(), problem.wanted.columns());
  fit.model.intercept.resize(theta.columns());
  for (const System& system : systems) {
    solve_system(factorise(job, grid, space, system), problem, system, options.intercept, theta,
                 fit.model.intercept);
  }
  fit.model.coefficients = theta.pick_rows(indices(space.training().partition.mine()));

  const Multiplier multiplier(job, grid, space, fit.model.coefficients);
  for (const System& system : systems) {
    const double residual = measure_residual(job, multiplier, space, problem, system,
                                             options.intercept, theta, fit.model.intercept);
    if (residual > kResidualToRefuse) {
      refuse_singular(fmt::format("the solution leaves a residual of {:.1g}", residual),
                      system.alpha);
    }
    fit.residual = std::max(fit.residual, residual);
  }
  if (fit.residual > kResidualToWarn) {
    job.warn(fmt::format("rounding leaves a residual of {:.1g}; a larger --alpha would lower it",
                         fit.residual));
  }
  return fit;
}

}  // namespace gramtile
