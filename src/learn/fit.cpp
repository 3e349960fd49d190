#include "learn/fit.hpp"
#include "learn/learners.hpp"

namespace gramtile {

void Fit::add(const System& system, const Solution& solution) {
  for (Index j = 0; j < std::ssize(system.outputs); ++j) {
    intercepts[system.outputs[j]] = solution.intercepts[j];
    for (Index i = 0; i < std::ssize(system.samples); ++i)
      theta(system.samples[i], system.outputs[j]) = solution.theta(i, j);
  }
  residual = std::max(residual, solution.residual);
  passes += solution.passes;
}

Buffer<double> Fit::state() const {
  Buffer<double> values{residual, passes};
  values.insert(values.end(), intercepts.begin(), intercepts.end());
  values.insert(values.end(), theta.values().begin(), theta.values().end());
  return values;
}

void Fit::restore(std::span<const double> state) {
  residual = state[0];
  passes = state[1];
  std::ranges::copy(state.subspan(2, intercepts.size()), intercepts.begin());
  std::ranges::copy(state.subspan(2 + intercepts.size()), theta.values().begin());
}

Fit fit_systems(Job& job, const Problem& problem, std::span<const System> systems,
                const std::function<Solution(const System&, const std::string&)>& solve) {
  Checkpoint& checkpoint = job.checkpoint();
  Fit fit(problem);
  const Buffer<Index> solved = checkpoint.find<Index>("systems solved");
  if (!solved.empty()) fit.restore(checkpoint.find<double>("fit"));
  const Index first = solved.empty() ? 0 : solved[0];
  double resumed_passes = fit.passes;
  for (Index k = first; k < std::ssize(systems); ++k) {
    const std::string name = "system " + std::to_string(k);
    const Solution solution = solve(systems[k], name);
    fit.add(systems[k], solution);
    resumed_passes += solution.resumed_passes;
    checkpoint.erase(name);
    checkpoint.put("fit", fit.state());
    checkpoint.put("systems solved", std::array{k + 1});
    if (k + 1 < std::ssize(systems)) checkpoint.offer();
  }
  checkpoint.note_resumed(fit.passes > 0
                              ? resumed_passes / fit.passes
                              : static_cast<double>(first) / static_cast<double>(systems.size()));
  return fit;
}

Model model_of(const Problem& problem, const LearnerOptions& options, const Fit& fit,
               std::span<const Index> rows, Range mine) {
  Model model = problem.model;
  model.learner = options.name;
  model.intercept = fit.intercepts;
  model.coefficients = fit.theta.pick_rows(slice(rows, mine));
  if (!is_ridge(options)) return model;

  Table weights(problem.size(), fit.theta.columns());
  for (const System& system : systems_of(problem, rows, options.balance_classes, Sharing::none)) {
    const Index j = system.outputs[0];
    double variance = 0;
    for (Index k = 0; k < std::ssize(system.samples); ++k) {
      const Index i = system.samples[k];
      weights(i, j) = system.weights[k];
      variance += fit.theta(i, j) * (problem.wanted(i, j) - fit.intercepts[j]);
    }
    model.noise.alphas.push_back(regulariser(options, system.fitted));
    model.noise.scales.push_back(std::max(variance, 0.0) /
                                 static_cast<double>(std::max<Index>(system.fitted, 1)));
  }
  model.noise.weights = weights.pick_rows(slice(rows, mine));
  model.noise.has_intercept = options.intercept;
  return model;
}

}  // namespace gramtile
