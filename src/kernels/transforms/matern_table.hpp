#pragma once

#include <vector>

#include "core/index.hpp"

namespace gramtile {

/// The logarithm of a Matérn function, as polynomials in z = stretch·d²/sigma². The leading bits of
/// z name its piece, so that pieces shrink towards 0, where the function is not smooth.
class MaternTable {
 public:
  static constexpr Index kTerms = 10;
  static constexpr int kPieceShift = 50;  ///< Four pieces to each power of two.
  static constexpr double kLeast = 0x1p-70;
  static constexpr double kMost = 0x1p16;  ///< From here on the function is below 1e-100.

  explicit MaternTable(double nu);

  [[nodiscard]] double stretch() const { return stretch_; }
  /// For each piece, highest power first, in a variable that runs from −1 to 1 across it.
  [[nodiscard]] const double* coefficients() const { return coefficients_.data(); }
  /// The same function slowly, for any z above 0.
  [[nodiscard]] double logarithm(double z) const;

 private:
  [[nodiscard]] double log_mixture(double half_square) const;

  double nu_;
  double stretch_;
  double log_norm_;
  std::vector<double> coefficients_;
};

}  // namespace gramtile
