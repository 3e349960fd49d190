#pragma once

#include "kernels/kernel.hpp"

namespace gramtile {

/// Whether it is made of counting kernels by sums, multiples and `normalize` alone.
bool has_explicit_map(const Kernel& kernel);

/// The same kernel as one dot product of features. A sum of minima gets a feature for each unit of
/// each count.
Kernel::Counting explicit_map(const Kernel& kernel);

}  // namespace gramtile
