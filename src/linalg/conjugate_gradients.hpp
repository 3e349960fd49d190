#pragma once

#include "linalg/iteration.hpp"
#include "parallel/partition.hpp"

namespace gramtile {

/// Solves A·x = y for several y, which share each pass over A. With an intercept it solves
/// A·x + b = y with Σx = 0 instead.
///
/// This is the flexible form (Notay 2000), so the preconditioner may be inexact, and may change
/// when the solver is restored. It finishes only on a residual that was computed afresh: one that
/// meets the tolerance, or that rounding keeps from falling further.
class ConjugateGradients final : public Iteration {
 public:
  struct System {
    Operator matrix;
    Operator preconditioner;  ///< Roughly the inverse.
    Table sides;              ///< This rank's rows of y.
    bool intercept = false;
  };

  ConjugateGradients(Communicator comm, System system, double tolerance);

  void step() override;
  [[nodiscard]] Buffer<double> state() const override;
  void restore(std::span<const double> state) override;

  [[nodiscard]] const Table& solution() const { return solution_; }
  [[nodiscard]] const std::vector<double>& intercepts() const { return intercepts_; }
  /// It met a direction along which the matrix is not positive, and gave up.
  [[nodiscard]] bool is_indefinite() const { return indefinite_; }

 private:
  [[nodiscard]] Table preconditioned() const;
  void descend();
  void check();
  void measure();

  Communicator comm_;
  System system_;
  Partition rows_;
  double tolerance_;
  double aim_;  ///< For the residual that the steps keep track of, which drifts from the true one.
  double last_checked_;
  bool indefinite_ = false;
  Table solution_;
  Table residual_;
  Table direction_;
  Table image_;  ///< Of the direction.
  Table ones_;   ///< Preconditioned, and scaled to a sum of 1.
  std::vector<double> side_norms_;
  std::vector<double> misses_;
  std::vector<double> intercepts_;
};

}  // namespace gramtile
