#pragma once

#include <functional>

#include "learn/problem.hpp"
#include "parallel/job.hpp"

namespace gramtile {

/// Of one system.
struct Solution {
  Table theta;  ///< Its samples × its outputs.
  std::vector<double> intercepts;
  double residual = 0;
  double passes = 0;
  double resumed_passes = 0;
};

/// Of a whole problem, on every rank.
struct Fit {
  Table theta;  ///< All samples × outputs.
  std::vector<double> intercepts;
  double residual = 0;  ///< The largest.
  double passes = 0;
  std::string solver;
  std::string reason;  ///< Why that one, if it was chosen for the user.

  explicit Fit(const Problem& problem)
      : theta(problem.size(), problem.wanted.columns()), intercepts(theta.columns()) {}

  void add(const System& system, const Solution& solution);

  /// Its numbers as one array, and back.
  [[nodiscard]] Buffer<double> state() const;
  void restore(std::span<const double> state);
};

/// Solves system after system, keeping the finished ones in the checkpoint. `solve` also gets a
/// name for its own state there. Collective.
Fit fit_systems(Job& job, const Problem& problem, std::span<const System> systems,
                const std::function<Solution(const System&, const std::string&)>& solve);

/// The model of a fit on the rising `rows`, with the coefficients of those at `mine` among them.
Model model_of(const Problem& problem, const LearnerOptions& options, const Fit& fit,
               std::span<const Index> rows, Range mine);

}  // namespace gramtile
