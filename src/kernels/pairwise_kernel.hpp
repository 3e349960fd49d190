#pragma once

#include "core/packing.hpp"
#include "kernels/base_kernel.hpp"

namespace gramtile {

/// A kernel that is computed pair by pair.
class PairwiseKernel : public BaseKernel {
 public:
  /// Does the work that concerns one sample alone, and packs what `value` needs onto `bytes`.
  virtual void prepare(const Sample& sample, Buffer<std::byte>& bytes) const = 0;

  [[nodiscard]] virtual double value(Packed x, Packed y) const = 0;

  /// A pair takes about the product of its samples' costs, in nanoseconds. With costs of 0, each
  /// pair is computed twice, so `value` must give the same bits both ways.
  [[nodiscard]] virtual double cost(Packed x) const = 0;
};

}  // namespace gramtile
