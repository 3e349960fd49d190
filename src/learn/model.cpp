#include "learn/model.hpp"

#include <cmath>

namespace gramtile {

void to_probabilities(std::span<double> values) {
  if (values.size() == 1) {
    values[0] = 1 / (1 + std::exp(-values[0]));
    return;
  }
  const double largest = std::ranges::max(values);
  double sum = 0;
  for (double& value : values) sum += value = std::exp(value - largest);
  for (double& value : values) value /= sum;
}

std::vector<std::string> Model::output_names() const {
  std::vector<std::string> names;
  names.reserve(outputs.size());
  for (const Output& output : outputs) names.push_back(output.name);
  return names;
}

void Model::add_intercept(Table& products) const {
  for (Index i = 0; i < products.rows(); ++i) {
    for (Index j = 0; j < products.columns(); ++j) products(i, j) += intercept[j];
  }
}

Range Model::outputs_of(Index target) const {
  return {std::ranges::lower_bound(outputs, target, {}, &Output::target) - outputs.begin(),
          std::ranges::upper_bound(outputs, target, {}, &Output::target) - outputs.begin()};
}

Index Model::choose_class(std::span<const double> values, Index target) const {
  const Range own = outputs_of(target);
  if (outputs[own.begin].negative == kNoClass) {
    const std::span<const double> rivals = slice(values, own);
    return outputs[own.begin + (std::ranges::max_element(rivals) - rivals.begin())].positive;
  }
  std::vector<Index> votes(classes.size());
  for (Index j = own.begin; j < own.end; ++j)
    ++votes[values[j] > 0 ? outputs[j].positive : outputs[j].negative];
  return std::ranges::max_element(votes) - votes.begin();
}

}  // namespace gramtile
