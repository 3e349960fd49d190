#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "kernels/feature_map.hpp"
#include "kernels/pairwise_kernel.hpp"
#include "kernels/training_set.hpp"
#include "kernels/transform.hpp"

namespace gramtile {

/// A kernel expression with its names looked up and its parameters checked.
struct Kernel {
  struct Constant {
    double value;
  };
  enum class Combination { sum, product };
  struct Counting {
    std::shared_ptr<const FeatureMap> features;
    Overlap overlap = Overlap::product;
    double divisor = 1;
  };
  using Pairwise = std::shared_ptr<const PairwiseKernel>;
  struct Precomputed {};
  using Transformed = std::shared_ptr<const Transform>;
  using Definition =
      std::variant<Constant, Combination, Counting, Pairwise, Precomputed, Transformed>;

  /// With every parameter spelled out. Parsing it gives the same kernel again.
  std::string text;
  Definition definition;
  std::vector<Kernel> operands;  ///< Of a combination or a transform.
  std::string name;              ///< In the registry; empty for a number or a combination.

  /// Null unless it is a counting or a pairwise kernel.
  [[nodiscard]] const BaseKernel* base() const;
};

/// Adds `other` to `values`, or multiplies them by it, entry by entry.
void combine(Kernel::Combination combination, std::span<double> values,
             std::span<const double> other);

/// With `training`, parameters that come from the data become their numbers. Without it they stay
/// as they are, and the kernel cannot give values yet.
Kernel parse_kernel(std::string_view expression, TrainingSet* training = nullptr);

/// The distances in a kernel's feature space, in a form that tiles can be made of.
Kernel distances_of(const Kernel& kernel);

/// For graphs if there are any, else for vectors, else for strings.
Kernel default_kernel(const Contents& contents);

/// Whether any base kernel in it looks at this part of a sample.
bool uses(const Kernel& kernel, Part part);
bool uses_attributes(const Kernel& kernel);
/// False if it is made of numbers alone.
bool uses_samples(const Kernel& kernel);
/// Whether a value needs k(x,x) and k(y,y) of some part.
bool needs_diagonal(const Kernel& kernel);

}  // namespace gramtile
