#include "linalg/conjugate_gradients.hpp"

#include <cmath>

#include "linalg/shares.hpp"

namespace gramtile {
namespace {

constexpr double kLowestAim = 1e-16;

}  // namespace

ConjugateGradients::ConjugateGradients(Communicator comm, System system, double tolerance)
    : comm_(std::move(comm)),
      system_(std::move(system)),
      rows_(Partition::as_held(comm_, system_.sides.rows())),
      tolerance_(tolerance),
      aim_(std::max(tolerance, kLowestAim)),
      last_checked_(HUGE_VAL),
      solution_(system_.sides.rows(), system_.sides.columns()),
      residual_(system_.sides),
      direction_(solution_),
      image_(solution_),
      intercepts_(solution_.columns()) {
  if (system_.intercept) {
    centre_columns(comm_, rows_.size(), residual_);
    ones_ = system_.preconditioner(Table(solution_.rows(), 1, 1));
    const double sum = column_sums(comm_, ones_)[0];
    for (double& value : ones_.values()) value /= sum;
  }
  side_norms_ = column_dots(comm_, residual_, residual_);
  for (double& norm : side_norms_) norm = norm > 0 ? std::sqrt(norm) : 1;
  measure();
}

void ConjugateGradients::measure() {
  misses_ = column_dots(comm_, residual_, residual_);
  status.residual = 0;
  for (std::size_t j = 0; j < misses_.size(); ++j) {
    misses_[j] = std::sqrt(misses_[j]) / side_norms_[j];
    indefinite_ = indefinite_ || !std::isfinite(misses_[j]);
    status.residual = std::max(status.residual, misses_[j]);
  }
}

Table ConjugateGradients::preconditioned() const {
  Table result = system_.preconditioner(residual_);
  if (!system_.intercept) return result;
  const std::vector<double> sums = column_sums(comm_, result);
  for (Index i = 0; i < result.rows(); ++i) {
    for (Index j = 0; j < result.columns(); ++j) result(i, j) -= sums[j] * ones_(i, 0);
  }
  return result;
}

void ConjugateGradients::descend() {
  Table next = preconditioned();
  std::vector<double> factors = column_dots(comm_, next, image_);
  std::vector<double> curvatures = column_dots(comm_, direction_, image_);
  for (std::size_t j = 0; j < factors.size(); ++j) {
    factors[j] = curvatures[j] > 0 ? -factors[j] / curvatures[j] : 0;
  }
  add_scaled_columns(next, direction_, factors);
  direction_ = std::move(next);
  image_ = system_.matrix(direction_);

  factors = column_dots(comm_, direction_, residual_);
  curvatures = column_dots(comm_, direction_, image_);
  for (std::size_t j = 0; j < factors.size(); ++j) {
    const bool solved = misses_[j] <= aim_ / 100;
    indefinite_ = indefinite_ || (!solved && !(curvatures[j] > 0));
    factors[j] = solved || indefinite_ ? 0 : factors[j] / curvatures[j];
  }
  add_scaled_columns(solution_, direction_, factors);
  for (double& factor : factors) factor = -factor;
  add_scaled_columns(residual_, image_, factors);
  if (system_.intercept) centre_columns(comm_, rows_.size(), residual_);
  measure();
}

void ConjugateGradients::check() {
  residual_ = system_.sides;
  add_scaled_columns(residual_, system_.matrix(solution_),
                     std::vector<double>(solution_.columns(), -1));
  if (system_.intercept) intercepts_ = centre_columns(comm_, rows_.size(), residual_);
  measure();
  status.finished = status.residual <= tolerance_ || status.residual > last_checked_ / 2;
  last_checked_ = status.residual;
  aim_ = std::min(aim_, status.residual) / 4;
  std::ranges::fill(direction_.values(), 0);
}

void ConjugateGradients::step() {
  if (status.residual <= aim_) {
    check();
  } else {
    descend();
  }
  status.passes += 1;
  status.finished = status.finished || indefinite_;
}

Buffer<double> ConjugateGradients::state() const {
  Buffer<double> values;
  for (const Table* table : {&solution_, &residual_, &direction_, &image_}) {
    const Buffer<double> whole = comm_.concatenate(table->values());
    values.insert(values.end(), whole.begin(), whole.end());
  }
  values.insert(values.end(), {aim_, last_checked_});
  return values;
}

void ConjugateGradients::restore(std::span<const double> state) {
  for (Table* table : {&solution_, &residual_, &direction_, &image_}) {
    *table = rows_of(state, table->columns(), rows_.mine());
    state = state.subspan(rows_.size() * table->columns());
  }
  aim_ = state[0];
  last_checked_ = state[1];
  measure();
}

}  // namespace gramtile
