#pragma once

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

inline constexpr std::string_view kDefaultGraphKernel = "wl_oa(h=3)";

Kernel parse_kernel(std::string_view expression);

}  // namespace gramtile
