#include "kernels/registry.hpp"

#include "core/text.hpp"

namespace gramtile {

std::string KernelEntry::signature() const {
  std::vector<std::string> parts;
  if (takes_kernel) parts.emplace_back("K");
  for (const Parameter& parameter : parameters) {
    if (parameter.default_value.empty()) continue;
    parts.push_back(parameter.name + "=" + parameter.default_value);
  }
  return parts.empty() ? name : name + "(" + join(parts) + ")";
}

const std::vector<KernelEntry>& kernel_registry() {
  static const std::vector<KernelEntry> entries{
      vertex_histogram_entry(), edge_histogram_entry(), wl_entry(),        wl_oa_entry(),
      spectrum_entry(),         linear_entry(),         normalize_entry(), tanimoto_entry(),
      gaussian_entry(),
  };
  return entries;
}

}  // namespace gramtile
