#pragma once

#include "gram/feature_space.hpp"
#include "learn/convergence.hpp"
#include "learn/fit.hpp"
#include "learn/learners.hpp"
#include "parallel/grid.hpp"

namespace gramtile {

/// Fits any learner to all training samples. Collective.
Fit train(Job& job, const Grid& grid, const FeatureSpace& space, const Problem& problem,
          const LearnerOptions& options);

/// The same for the rising `rows`, from both triangles of the matrix of all samples. Collective
/// over the matrix's ranks.
Fit train_on_matrix(const DistributedMatrix& matrix, const Problem& problem,
                    std::span<const Index> rows, const LearnerOptions& options);

/// Ridge for one system, from such a matrix, with its products K·θ for all samples.
std::pair<Solution, Table> solve_ridge_on_matrix(const DistributedMatrix& matrix,
                                                 const Problem& problem, const System& system,
                                                 const LearnerOptions& options);

/// With no cost set yet.
std::unique_ptr<MarginSolver> margin_solver(const DistributedMatrix& matrix, const Problem& problem,
                                            const System& system, const LearnerOptions& options);
Goal margin_goal(const LearnerOptions& options);

}  // namespace gramtile
