#include "kernels/registry.hpp"

#include "core/text.hpp"

namespace gramtile {
namespace {

KernelEntry precomputed_entry() {
  return {.name = "precomputed",
          .description = "DATA is the matrix itself: a gram result, or FILE.h5:/path",
          .make = [](Arguments&) { return Kernel::Precomputed{}; }};
}

std::vector<KernelEntry>& entries() {
  static std::vector<KernelEntry> all{
      vertex_histogram_entry(),
      edge_histogram_entry(),
      wl_entry(),
      wl_oa_entry(),
      wl_edge_entry(),
      shortest_path_entry(),
      wl_shortest_path_entry(),
      graphlet_entry(),
      sampled_graphlet_entry(),
      random_walk_entry(),
      graph_hopper_entry(),
      convolution_entry(),
      hash_graph_entry(),
      deep_entry(),
      spectrum_entry(),
      linear_entry(),
      sinc_entry(),
      precomputed_entry(),
      normalize_entry(),
      cosine_entry(),
      tanimoto_entry(),
      polynomial_entry(),
      exponential_entry(),
      gaussian_entry(),
      matern_entry(),
  };
  return all;
}

}  // namespace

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
