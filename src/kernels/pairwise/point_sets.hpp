#pragma once

#include "core/table.hpp"
#include "kernels/pairwise_kernel.hpp"

namespace gramtile {

/// A graph as points, each with a place, a vector of weights and a tag.
struct PointSet {
  Table places;
  Table weights;            ///< Graphs may differ in its columns; those that one lacks are 0.
  std::vector<Label> tags;  ///< Empty if all are equal.
  /// The second half of the points mirrors the first, and the kernel is the same on mirror images.
  bool mirrored = false;
};

/// Σ over pairs of points with equal tags of exp(−gamma·‖place − place′‖²) · (weights · weights′).
class PointSetKernel : public PairwiseKernel {
 public:
  explicit PointSetKernel(double gamma) : gamma_(gamma) {}

  void prepare(const Sample& sample, Buffer<std::byte>& bytes) const final;
  [[nodiscard]] double value(Packed x, Packed y) const final;
  [[nodiscard]] double cost(Packed x) const final;
  [[nodiscard]] bool uses_attributes() const final { return true; }

 private:
  [[nodiscard]] virtual PointSet points_of(const Graph& graph) const = 0;

  double gamma_;
};

}  // namespace gramtile
