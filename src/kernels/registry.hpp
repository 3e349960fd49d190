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
  bool takes_kernel = false;
  std::vector<Parameter> parameters;
  std::function<Kernel::Definition(Arguments&)> make;

  /// As in `wl(h=3, edge_labels=true)`.
  [[nodiscard]] std::string signature() const;
};

const std::vector<KernelEntry>& kernel_registry();

// Each is defined in its kernel's own file, under features/ or transforms/.
KernelEntry vertex_histogram_entry();
KernelEntry edge_histogram_entry();
KernelEntry wl_entry();
KernelEntry wl_oa_entry();
KernelEntry spectrum_entry();
KernelEntry linear_entry();
KernelEntry normalize_entry();
KernelEntry tanimoto_entry();
KernelEntry gaussian_entry();

}  // namespace gramtile
