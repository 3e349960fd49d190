#include "learn/model.hpp"

namespace gramtile {

std::vector<std::string> Model::output_names() const {
  std::vector<std::string> names;
  names.reserve(outputs.size());
  for (const Output& output : outputs) names.push_back(output.name);
  return names;
}

Index Model::choose_class(std::span<const double> values, Index target) const {
  Index best = -1;
  for (Index j = 0; j < std::ssize(outputs); ++j) {
    if (outputs[j].target == target && (best < 0 || values[j] > values[best])) best = j;
  }
  const Output& output = outputs.at(best);
  return output.negative == kNoClass || values[best] > 0 ? output.positive : output.negative;
}

}  // namespace gramtile
