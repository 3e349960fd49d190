#include "kernels/registry.hpp"

#include "core/registration.hpp"
#include "core/text.hpp"

namespace gramtile {

/// In the order in which `gramtile kernels` lists them. Each function is in its kernel's own file.
static std::vector<KernelEntry>& entries() {
  static std::vector<KernelEntry> all{
      GRAMTILE_ENTRY(KernelEntry, vertex_histogram_entry),
      GRAMTILE_ENTRY(KernelEntry, edge_histogram_entry),
      GRAMTILE_ENTRY(KernelEntry, wl_entry),
      GRAMTILE_ENTRY(KernelEntry, wl_oa_entry),
      GRAMTILE_ENTRY(KernelEntry, wl_edge_entry),
      GRAMTILE_ENTRY(KernelEntry, shortest_path_entry),
      GRAMTILE_ENTRY(KernelEntry, wl_shortest_path_entry),
      GRAMTILE_ENTRY(KernelEntry, graphlet_entry),
      GRAMTILE_ENTRY(KernelEntry, sampled_graphlet_entry),
      GRAMTILE_ENTRY(KernelEntry, random_walk_entry),
      GRAMTILE_ENTRY(KernelEntry, graph_hopper_entry),
      GRAMTILE_ENTRY(KernelEntry, convolution_entry),
      GRAMTILE_ENTRY(KernelEntry, hash_graph_entry),
      GRAMTILE_ENTRY(KernelEntry, deep_entry),
      GRAMTILE_ENTRY(KernelEntry, spectrum_entry),
      GRAMTILE_ENTRY(KernelEntry, linear_entry),
      GRAMTILE_ENTRY(KernelEntry, sinc_entry),
      GRAMTILE_ENTRY(KernelEntry, precomputed_entry),
      GRAMTILE_ENTRY(KernelEntry, normalize_entry),
      GRAMTILE_ENTRY(KernelEntry, cosine_entry),
      GRAMTILE_ENTRY(KernelEntry, tanimoto_entry),
      GRAMTILE_ENTRY(KernelEntry, polynomial_entry),
      GRAMTILE_ENTRY(KernelEntry, exponential_entry),
      GRAMTILE_ENTRY(KernelEntry, gaussian_entry),
      GRAMTILE_ENTRY(KernelEntry, matern_entry),
  };
  return all;
}

std::string KernelEntry::signature() const {
  std::vector<std::string> parts;
  if (takes_kernel()) parts.emplace_back("K");
  for (const Parameter& parameter : parameters) {
    if (parameter.default_value.empty()) continue;
    parts.push_back(parameter.name + "=" + parameter.default_value);
  }
  return parts.empty() ? name : name + "(" + join(parts) + ")";
}

const std::vector<KernelEntry>& kernel_registry() { return entries(); }

void register_kernel(KernelEntry entry) {
  std::vector<std::string> names{entry.name};
  for (const Parameter& parameter : entry.parameters) names.push_back(parameter.name);
  for (const std::string& name : names) {
    if (!is_name(name)) refuse("{} is not a name: use letters, digits and _", quote(name));
  }
  if (std::ranges::count(entries(), entry.name, &KernelEntry::name) > 0) {
    refuse("there is a kernel {} already; choose another name", quote(entry.name));
  }
  entries().push_back(std::move(entry));
}

}  // namespace gramtile
