#include "learn/validation/held_out.hpp"

#include <cmath>
#include <map>

#include "learn/on_matrix.hpp"
#include "learn/ridge_direct.hpp"
#include "linalg/cholesky.hpp"
#include "linalg/symmetric.hpp"

namespace gramtile {
namespace {

void place_outputs(const System& system, const Split& split, const Table& products,
                   std::span<const double> intercepts, Table& outputs) {
  for (Index k = 0; k < outputs.rows(); ++k) {
    for (Index j = 0; j < products.columns(); ++j)
      outputs(k, system.outputs[j]) = products(split.held[k], j) + intercepts[j];
  }
}

/// Every split of a ridge system from one inverse (Pahikkala, Boberg and Salakoski 2006). With
/// θ = G·y for all samples, a fit without the samples H misses their targets by G[H,H]⁻¹·θ[H].
class ClosedForm {
 public:
  ClosedForm(const DistributedMatrix& matrix, const Problem& problem, const System& all,
             std::span<const double> ridge, const LearnerOptions& options)
      : all_(all), wanted_(all.wanted(problem)), inverse_(lower_part(matrix, all.samples)) {
    factorise_ridge(inverse_, ridge, regulariser(options, all.fitted), all.samples);
    theta_ = solve_from_factor(inverse_, wanted_, options.intercept).theta;
    const Table ones =
        solve_cholesky(inverse_, Table(wanted_.rows(), 1, options.intercept ? 1 : 0));
    const double sum =
        options.intercept ? std::reduce(ones.values().begin(), ones.values().end()) : 1;
    invert_cholesky(inverse_);
    inverse_.for_each_lower(
        [&](double& value, Index i, Index j) { value -= ones(i, 0) * ones(j, 0) / sum; });
    diagonal_ = diagonal_of(inverse_);
  }

  /// False where rounding or an empty training part leaves no closed form.
  bool predict(const Split& split, Table& outputs) const {
    std::vector<Index> out;
    auto trained = split.train.begin();
    for (Index k = 0; k < std::ssize(all_.samples); ++k) {
      while (trained != split.train.end() && *trained < all_.samples[k]) ++trained;
      if (trained == split.train.end() || *trained != all_.samples[k]) out.push_back(k);
    }
    if (out.size() == all_.samples.size()) return false;
    Table misses = theta_.pick_rows(out);
    if (out.size() == 1) {
      for (double& miss : misses.values()) miss /= diagonal_[out[0]];
    } else if (!out.empty()) {
      DistributedMatrix block = lower_part(inverse_, out);
      if (factorise_cholesky(block)) return false;
      misses = solve_cholesky(block, misses);
    }
    for (Index k = 0; k < std::ssize(out); ++k) {
      const auto [held, after] =
          std::equal_range(split.held.begin(), split.held.end(), all_.samples[out[k]]);
      for (Index j = 0; j < misses.columns() && held != after; ++j)
        outputs(held - split.held.begin(), all_.outputs[j]) = wanted_(out[k], j) - misses(k, j);
    }
    return true;
  }

 private:
  const System& all_;
  Table wanted_;
  DistributedMatrix inverse_;
  Table theta_;
  std::vector<double> diagonal_;
};

/// Splits that put the same ridge on each class, and so can share an inverse.
struct SplitFamily {
  std::vector<Index> numbers;
  double saving = 0;  ///< In operations, if the inverse were free.
};

std::map<std::vector<double>, SplitFamily> families_of(const Problem& problem, const Folds& folds,
                                                       const System& all,
                                                       const LearnerOptions& options) {
  std::map<std::vector<double>, SplitFamily> families;
  for (Index number = 0; number < folds.split_count(); ++number) {
    const std::vector<Index> counts = stratum_counts(
        problem, problem.model.outputs[all.outputs[0]].target, folds.split(number).train);
    const Index fitted = std::reduce(counts.begin(), counts.end());
    SplitFamily& family = families[ridge_diagonal(stratum_weights(counts, options.balance_classes),
                                                  regulariser(options, fitted))];
    family.numbers.push_back(number);
    family.saving += (std::pow(fitted, 3) - std::pow(all.fitted - fitted, 3)) / 3;
  }
  return families;
}

void refit_split(const DistributedMatrix& matrix, const Problem& problem, const System& all,
                 const Split& split, const LearnerOptions& options, Table& outputs) {
  System system =
      systems_of(problem, split.train, options.balance_classes, Sharing::none)[all.outputs[0]];
  system.outputs = all.outputs;
  const auto [solution, products] = solve_ridge_on_matrix(matrix, problem, system, options);
  place_outputs(system, split, products, solution.intercepts, outputs);
}

}  // namespace

void hold_out_ridge(const DistributedMatrix& matrix, const Problem& problem, const Folds& folds,
                    std::span<const LearnerOptions> regularisers, Index which,
                    const HeldOutputs& take) {
  const LearnerOptions& options = regularisers[which];
  const bool singular = direct_ridge_solver(options) == "eigen";
  for (const System& all :
       systems_of(problem, indices({0, problem.size()}), false,
                  options.balance_classes ? Sharing::within_target : Sharing::across_targets)) {
    const Index target = problem.model.outputs[all.outputs[0]].target;
    for (const auto& [ridges, family] : families_of(problem, folds, all, options)) {
      std::optional<ClosedForm> closed;
      if (!singular && ridges[0] > 0 && family.saving > std::pow(all.fitted, 3)) {
        std::vector<double> ridge;
        for (const Index i : all.samples) ridge.push_back(ridges[problem.stratum(i, target)]);
        closed.emplace(matrix, problem, all, ridge, options);
      }
      for (const Index number : family.numbers) {
        const Split split = folds.split(number);
        Table outputs(std::ssize(split.held), problem.wanted.columns(), NAN);
        if (!closed || !closed->predict(split, outputs))
          refit_split(matrix, problem, all, split, options, outputs);
        take(number, which, split, outputs);
      }
    }
  }
}

void hold_out_path(const DistributedMatrix& matrix, const Problem& problem, const Folds& folds,
                   std::span<const LearnerOptions> regularisers, Index number,
                   const HeldOutputs& take) {
  const Split split = folds.split(number);
  const LearnerOptions& common = regularisers[0];
  std::vector<Index> path = indices({0, std::ssize(regularisers)});
  std::ranges::stable_sort(path, {}, [&](Index k) { return regulariser(regularisers[k], 1); });
  std::vector<Table> outputs(path.size(), Table(std::ssize(split.held), problem.wanted.columns()));
  for (const System& system :
       systems_of(problem, split.train, common.balance_classes, sharing_of(common))) {
    const std::unique_ptr<MarginSolver> solver = margin_solver(matrix, problem, system, common);
    for (const Index k : path) {
      const double cost = regulariser(regularisers[k], std::max<Index>(system.fitted, 1));
      Goal goal = margin_goal(common);
      goal.solver += fmt::format(" with C = {:g}", cost);
      solver->set_cost(cost);
      converge(*solver, goal);
      place_outputs(system, split, solver->products(), solver->intercepts(), outputs[k]);
    }
  }
  for (const Index k : path) take(number, k, split, outputs[k]);
}

}  // namespace gramtile
