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

// Each is defined in its kernel's own file, under features/, pairwise/ or transforms/.
KernelEntry vertex_histogram_entry();
KernelEntry edge_histogram_entry();
KernelEntry wl_entry();
KernelEntry wl_oa_entry();
KernelEntry wl_edge_entry();
KernelEntry shortest_path_entry();
KernelEntry wl_shortest_path_entry();
KernelEntry graphlet_entry();
KernelEntry sampled_graphlet_entry();
KernelEntry random_walk_entry();
KernelEntry graph_hopper_entry();
KernelEntry convolution_entry();
KernelEntry hash_graph_entry();
KernelEntry deep_entry();
KernelEntry spectrum_entry();
KernelEntry linear_entry();
KernelEntry sinc_entry();
KernelEntry normalize_entry();
KernelEntry cosine_entry();
KernelEntry tanimoto_entry();
KernelEntry polynomial_entry();
KernelEntry exponential_entry();
KernelEntry gaussian_entry();
KernelEntry matern_entry();

}  // namespace gramtile
