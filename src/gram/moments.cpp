#include "gram/moments.hpp"

#include <cmath>

namespace gramtile {
namespace {

struct Means {
  std::vector<double> scales;  ///< The largest magnitude of each attribute's term.
  std::vector<double> means;   ///< Of the powers of the terms over their scales.
};

/// The mean of ((value − centre)/scale)^power. It is summed in fixed point, where order is nothing.
Means scaled_means(const Communicator& comm, std::span<const double> values,
                   std::span<const double> centres, int power) {
  const std::size_t width = centres.size();
  Means result{std::vector<double>(width), std::vector<double>(width)};
  for (std::size_t i = 0; i < values.size(); ++i) {
    double& scale = result.scales[i % width];
    scale = std::max(scale, std::abs(values[i] - centres[i % width]));
  }
  comm.reduce(Reduction::max, result.scales);

  constexpr Index kLimb = Index{1} << 26;
  std::vector<Index> limbs(2 * width);
  for (std::size_t i = 0; i < values.size(); ++i) {
    const std::size_t k = i % width;
    if (result.scales[k] == 0) continue;
    const double term = (values[i] - centres[k]) / result.scales[k];
    const Index fixed = std::llround((power == 2 ? term * term : term) * 0x1p52);
    limbs[2 * k] += fixed / kLimb;
    limbs[2 * k + 1] += fixed % kLimb;
  }
  comm.reduce(Reduction::sum, limbs);
  const double count =
      std::max(1.0, comm.sum(static_cast<double>(values.size())) / static_cast<double>(width));
  for (std::size_t k = 0; k < width; ++k) {
    result.means[k] = (static_cast<double>(limbs[2 * k]) * 0x1p-26 +
                       static_cast<double>(limbs[2 * k + 1]) * 0x1p-52) /
                      count;
  }
  return result;
}

}  // namespace

Table attribute_moments(const Communicator& comm, const Samples& samples) {
  const std::span<const double> values = samples.graphs.attributes.values;
  Table moments(2, samples.contents.attribute_count);
  const Means first = scaled_means(comm, values, moments.row(0), 1);
  for (Index k = 0; k < moments.columns(); ++k) moments(0, k) = first.scales[k] * first.means[k];
  const Means second = scaled_means(comm, values, moments.row(0), 2);
  for (Index k = 0; k < moments.columns(); ++k) {
    moments(1, k) = second.scales[k] * std::sqrt(second.means[k]);
  }
  return moments;
}

}  // namespace gramtile
