#pragma once

#include <memory>

#include "learn/problem.hpp"
#include "linalg/distributed_matrix.hpp"
#include "linalg/iteration.hpp"

namespace gramtile {

/// Minimises ½‖f‖² + C·Σ weight·loss for one system, on both triangles of the matrix of all
/// samples. Its vectors are whole on every rank.
class MarginSolver : public Iteration {
 public:
  /// Call it before the first step. Later calls start again from the solution so far.
  virtual void set_cost(double cost) = 0;

  /// All samples × the system's outputs.
  [[nodiscard]] virtual Table coefficients() const = 0;
  [[nodiscard]] virtual std::vector<double> intercepts() const = 0;
  /// K · coefficients, also for the samples that are not in the system.
  [[nodiscard]] virtual Table products() const = 0;
};

/// The matrix outlives the solver.
struct MarginProblem {
  const DistributedMatrix& matrix;
  System system;
  Table signs;  ///< The system's wanted outputs.
  bool intercept;
  double tolerance;
};

/// A classifier that needs the whole matrix. Ridge, which has solvers of its own, is not one.
struct MarginLearner {
  std::string name;
  std::string solver;
  Sharing sharing;  ///< With none, more than two classes vote one against one.
  double tolerance;
  Index max_passes;
  double usual_passes;  ///< For plans.
  bool needs_intercept;
  bool gives_probabilities;
  std::unique_ptr<MarginSolver> (*make)(MarginProblem);
};

/// `ridge`, and then those of the margin learners.
std::vector<std::string> learner_names();

inline bool is_ridge(const LearnerOptions& options) { return options.name == "ridge"; }

/// `eigen` if that is asked for or there is no ridge, and else `cholesky`.
std::string direct_ridge_solver(const LearnerOptions& options);

/// Null for ridge. Refuses a name that no learner has.
const MarginLearner* margin_learner(const std::string& name);

Sharing sharing_of(const LearnerOptions& options);

/// Whether the outputs of the learner with this name, if there is one, are logits.
bool gives_probabilities(const std::string& name);

/// Refuses options that do not go together, before any data is read.
void check_learner_options(const LearnerOptions& options);
void check_iteration_options(std::optional<double> tolerance, std::optional<Index> max_iterations);

}  // namespace gramtile
