// A Matérn function is the mean of Gaussians whose variances have a gamma distribution. Over the
// logarithm of the variance the trapezoid rule converges exponentially, and unlike the Bessel
// function it overflows for no nu.
#include "kernels/transforms/matern_table.hpp"

#include <array>
#include <bit>
#include <cmath>
#include <numbers>

namespace gramtile {
namespace {

/// eᵘ − 1 − u
double exp_past_tangent(double u) {
  if (std::abs(u) > 1e-2) return std::expm1(u) - u;
  return u * u / 2 * (1 + u / 3 * (1 + u / 4 * (1 + u / 5 * (1 + u / 6 * (1 + u / 7)))));
}

}  // namespace

// Past nu = 1e13 it is the Gaussian to 13 digits.
MaternTable::MaternTable(double nu)
    : nu_(std::min(nu, 1e13)),
      stretch_(std::min(1.0, 2 * nu)),
      log_norm_(nu < 1 ? std::lgamma(nu) + nu - nu * std::log(nu) : log_mixture(0)) {
  std::array<double, kTerms> nodes{};
  for (Index k = 0; k < kTerms; ++k) {
    nodes[k] = std::cos(std::numbers::pi * (static_cast<double>(k) + 0.5) / kTerms);
  }
  for (double low = kLeast; low <= kMost;) {
    const auto high = std::bit_cast<double>(std::bit_cast<Index>(low) + (Index{1} << kPieceShift));
    // Newton's divided differences, multiplied out into powers.
    std::array<double, kTerms> c{};
    for (Index k = 0; k < kTerms; ++k) c[k] = logarithm(low + (high - low) * (nodes[k] + 1) / 2);
    for (Index k = 1; k < kTerms; ++k) {
      for (Index i = kTerms - 1; i >= k; --i) c[i] = (c[i] - c[i - 1]) / (nodes[i] - nodes[i - k]);
    }
    for (Index k = kTerms - 2; k >= 0; --k) {
      for (Index i = k; i < kTerms - 1; ++i) c[i] -= nodes[k] * c[i + 1];
    }
    coefficients_.insert(coefficients_.end(), c.rbegin(), c.rend());
    low = high;
  }
}

double MaternTable::logarithm(double z) const { return log_mixture(z / stretch_ / 2) - log_norm_; }

double MaternTable::log_mixture(double half_square) const {
  const auto exponent = [&](double u) {
    return -nu_ * exp_past_tangent(u) - half_square * std::exp(-u);
  };
  const double variance = 0.5 + std::sqrt(0.25 * nu_ + half_square) / std::sqrt(nu_);
  const double peak = std::log(variance);
  const double top = exponent(peak);
  const double step = std::min(0.2, 0.4 / std::sqrt(nu_ * variance + half_square / variance));
  double sum = 1;
  for (const double signed_step : {step, -step}) {
    double term = 1;
    for (int i = 1; term > 1e-18; ++i)
      sum += term = std::exp(exponent(peak + i * signed_step) - top);
  }
  return top + std::log(sum * step);
}

}  // namespace gramtile
