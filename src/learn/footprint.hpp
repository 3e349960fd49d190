// What each solver needs, and which one to take. A job and its plan use the same sums.
#pragma once

#include <string>

#include "gram/feature_space.hpp"
#include "gramtile/learn/options.hpp"
#include "parallel/grid.hpp"

namespace gramtile {

/// Of the memory that is spare, what a solver fills. The rest is for what the sums leave out.
inline constexpr double kUsableShare = 0.85;

/// The sizes that a solver's memory depends on. All bytes are for one rank.
struct Footprint {
  GridShape shape;
  Index block = 1;
  int threads = 1;
  Index n = 0;
  Index outputs = 1;
  double panel_bytes = 0;
  bool has_sparse_form = false;
  double sparse_bytes = 0;         ///< The feature matrix,
  double sparse_vector_bytes = 0;  ///< and each vector that is multiplied by it.

  [[nodiscard]] int ranks() const { return shape.rows * shape.columns; }
  /// A matrix of order n, with what assembling it takes.
  [[nodiscard]] double matrix_bytes(Index element_bytes = sizeof(double)) const;
  /// Passes over the matrix with so many vectors, through its features or through its tiles.
  [[nodiscard]] double pass_bytes(Index vectors, bool through_features) const;
  [[nodiscard]] bool prefers_features(Index vectors, double spare) const;
};

/// Collective.
Footprint footprint_of(Job& job, const Grid& grid, const FeatureSpace& space, Index n,
                       Index outputs);

struct SolverChoice {
  std::string name;
  double bytes = 0;  ///< The least that it can do with.
  bool indexable = true;
  std::string reason;  ///< Empty if the user named it.
};

/// Each gives what was asked for, or else the last resort, even if that does not fit in `spare`.
SolverChoice choose_learner_solver(const Footprint& footprint, const LearnerOptions& options,
                                   double spare);
SolverChoice choose_pca_solver(const Footprint& footprint, const std::string& asked, Index count,
                               double spare);

/// For one team of `cv`, which keeps the matrix while it works on parts of it.
double validation_bytes(const Footprint& footprint, std::span<const LearnerOptions> regularisers);
/// The fewest ranks for a team that divide all, have room for that, and leave no team without one
/// of the `tasks`.
int choose_team_size(Footprint footprint, std::span<const LearnerOptions> regularisers, Index tasks,
                     double spare);

}  // namespace gramtile
