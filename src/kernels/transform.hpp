#pragma once

#include <memory>
#include <span>

namespace gramtile {

/// A squared distance below this share of K(x,x) + K(y,y) is rounding noise, and counts as 0.
inline constexpr double kDistanceFloor = 1e-12;

/// A function of K(x,y), K(x,x) and K(y,y). It gives the same bits with x and y swapped.
class Transform {
 public:
  virtual ~Transform() = default;

  /// What `apply` needs to know of a sample, worked out once from its K(x,x).
  [[nodiscard]] virtual double term(double self) const { return self; }
  [[nodiscard]] virtual bool uses_terms() const { return true; }

  /// Transforms one row of kernel values in place.
  virtual void apply(std::span<double> row, double row_term, const double* column_terms) const = 0;
};

/// The distance in K's feature space. It is no kernel, so expressions have no name for it.
std::shared_ptr<const Transform> distance_transform();

}  // namespace gramtile
