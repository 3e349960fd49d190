#pragma once

// Fits from both triangles of the matrix of all samples. Collective over the matrix's ranks.

#include "learn/convergence.hpp"
#include "learn/fit.hpp"
#include "learn/learners.hpp"

namespace gramtile {

/// Any learner, on the rising `rows`.
Fit train_on_matrix(const DistributedMatrix& matrix, const Problem& problem,
                    std::span<const Index> rows, const LearnerOptions& options);

/// Ridge for one system, with its products K·θ for all samples.
std::pair<Solution, Table> solve_ridge_on_matrix(const DistributedMatrix& matrix,
                                                 const Problem& problem, const System& system,
                                                 const LearnerOptions& options);

/// With no cost set yet.
std::unique_ptr<MarginSolver> margin_solver(const DistributedMatrix& matrix, const Problem& problem,
                                            const System& system, const LearnerOptions& options);
Goal margin_goal(const LearnerOptions& options);

/// Steps a solver to its goal, and returns the passes that it took from a checkpoint.
using Converge = std::function<double(Iteration&, const Goal&)>;

/// A margin learner for one system.
Solution solve_margin(const DistributedMatrix& matrix, const Problem& problem, const System& system,
                      const LearnerOptions& options, const Converge& run);

}  // namespace gramtile
