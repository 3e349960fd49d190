// Kernels of your own. Add them on every rank before the first command; expressions can then name
// them like any other. Several threads call a kernel's function at once, and its result must depend
// on its arguments alone. An exception from it ends the command with an `Error`.
#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "gramtile/data/sample.hpp"

namespace gramtile {

struct CustomKernel {
  enum class Input { graph, graph_with_attributes, vector, string };

  std::string name;         ///< Letters, digits and `_`, and not taken.
  std::string description;  ///< For `gramtile kernels`.
  Input input = Input::graph;
  std::vector<std::pair<std::string, double>> parameters = {};  ///< Each with its default.
};

/// The values of `CustomKernel::parameters` in one expression, in the same order.
using ParameterValues = std::span<const double>;

/// Takes the features of one sample. A feature is any list of whole numbers.
class FeatureCounts {
 public:
  virtual ~FeatureCounts() = default;

  void add(std::span<const std::int64_t> feature, double count = 1) { take(feature, count); }
  void add(std::initializer_list<std::int64_t> feature, double count = 1) { take(feature, count); }

 private:
  virtual void take(std::span<const std::int64_t> feature, double count) = 0;
};

using FeatureFunction = std::function<void(const Sample&, ParameterValues, FeatureCounts&)>;
using PairFunction = std::function<double(const Sample&, const Sample&, ParameterValues)>;

/// The dot product of the counts that `features` gives. Prefer this form: it is called once for
/// each sample, and not once for each pair.
void add_feature_kernel(const CustomKernel& kernel, FeatureFunction features);

/// `value` must be symmetric and positive semi-definite.
void add_pairwise_kernel(const CustomKernel& kernel, PairFunction value);

}  // namespace gramtile
