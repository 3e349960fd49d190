#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "kernels/feature_map.hpp"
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
  };
  using Transformed = std::shared_ptr<const Transform>;
  using Definition = std::variant<Constant, Combination, Counting, Transformed>;

  /// With every parameter spelled out. Parsing it gives the same kernel again.
  std::string text;
  Definition definition;
  std::vector<Kernel> operands;
};

/// Adds `other` to `values`, or multiplies them by it, entry by entry.
void combine(Kernel::Combination combination, std::span<double> values,
             std::span<const double> other);

/// The median distance between training samples in a kernel's feature space.
using MedianDistance = std::function<double(const Kernel&)>;

/// With `median`, parameters that come from the data become their numbers. Without it they stay as
/// they are, and the kernel cannot give values yet.
Kernel parse_kernel(std::string_view expression, const MedianDistance& median = {});

/// For graphs if there are any, else for vectors, else for strings.
Kernel default_kernel(const Contents& contents);

/// Whether any base kernel in it looks at this part of a sample.
bool uses(const Kernel& kernel, Part part);

}  // namespace gramtile
