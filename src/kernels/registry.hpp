#pragma once

#include <functional>
#include <string>
#include <vector>

#include "kernels/arguments.hpp"
#include "kernels/kernel.hpp"

namespace gramtile {

/// A name that expressions can use.
struct KernelEntry {
  std::string name;
  std::string description;
  std::string default_operand;  ///< Empty unless it takes a kernel in its brackets.
  std::vector<Parameter> parameters;
  std::function<Kernel::Definition(Arguments&)> make;
  std::string same_as;  ///< The name under which it is spelled out, if that is another.

  [[nodiscard]] bool takes_kernel() const { return !default_operand.empty(); }
  /// As in `wl(h=3, edge_labels=true)`.
  [[nodiscard]] std::string signature() const;
};

const std::vector<KernelEntry>& kernel_registry();

/// Refuses a name that is taken, or that an expression could not hold.
void register_kernel(KernelEntry entry);

/// The usual forms of `KernelEntry::make`.
template <class Map>
Kernel::Definition make_counting(Arguments& arguments) {
  return Kernel::Counting{std::make_shared<Map>(arguments)};
}
template <class Function>
Kernel::Definition make_transformed(Arguments& arguments) {
  return Kernel::Transformed(std::make_shared<Function>(arguments));
}

}  // namespace gramtile
