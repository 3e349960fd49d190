#include <fmt/format.h>

#include "commands/steps/summary_builder.hpp"
#include "gramtile/commands/commands.hpp"
#include "kernels/registry.hpp"

namespace gramtile {

Summary kernels() {
  SummaryBuilder summary;
  Index position = 0;
  for (const KernelEntry& entry : kernel_registry()) {
    summary.line(entry.signature(), entry.description);
    const std::string path = fmt::format("kernels/{}/", position++);
    summary.set(path + "name", entry.name);
    summary.set(path + "signature", entry.signature());
    summary.set(path + "description", entry.description);
    summary.set_json(path + "parameters", "{}");
    for (const Parameter& parameter : entry.parameters) {
      summary.set_json(path + "parameters/" + parameter.name,
                       parameter.default_value.empty() ? "null" : parameter.default_value);
    }
  }
  summary.line("A + B, A * B",
               "sums and products of kernels, and of numbers that are not negative");
  for (const Part part : {Part::graph, Part::vector, Part::string}) {
    const Contents contents{part == Part::graph, part == Part::vector, part == Part::string};
    summary.line("default for " + part_name(part), default_kernel(contents).text);
  }
  return summary.build();
}

}  // namespace gramtile
