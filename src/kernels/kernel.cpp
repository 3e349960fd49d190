#include "kernels/kernel.hpp"

#include <fmt/core.h>

#include "core/text.hpp"
#include "kernels/registry.hpp"
#include "kernels/syntax.hpp"

namespace gramtile {
namespace {

Kernel resolve(std::string_view expression, const Syntax& node);

const KernelEntry& find_entry(std::string_view expression, const Syntax& call) {
  std::vector<std::string> names;
  for (const KernelEntry& entry : kernel_registry()) {
    if (entry.name == call.name) return entry;
    names.push_back(entry.name);
  }
  refuse_expression(expression, call.position,
                    fmt::format("there is no kernel {}; the nearest name is '{}', and `gramtile "
                                "kernels` lists them all",
                                quote(call.name), nearest_name(call.name, names)));
}

Kernel resolve_call(std::string_view expression, const Syntax& call) {
  const KernelEntry& entry = find_entry(expression, call);
  const std::size_t operand_count = entry.takes_kernel ? 1 : 0;
  if (call.operands.size() > operand_count) {
    refuse_expression(expression, call.operands[operand_count].position,
                      fmt::format("this is not a parameter; write {}", entry.signature()));
  }
  if (call.operands.size() < operand_count) {
    refuse_expression(expression, call.position,
                      fmt::format("{0} needs a kernel to work on, as in {0}(wl)", entry.name));
  }
  Arguments arguments(expression, call, entry.parameters);
  Kernel kernel{.text = entry.name, .definition = entry.make(arguments)};
  std::vector<std::string> parts = arguments.spelled_out();
  if (entry.takes_kernel) {
    kernel.operands.push_back(resolve(expression, call.operands[0]));
    parts.insert(parts.begin(), kernel.operands[0].text);
  }
  if (!parts.empty()) kernel.text += "(" + join(parts) + ")";
  return kernel;
}

Kernel resolve_combination(std::string_view expression, const Syntax& node) {
  const bool sum = node.kind == Syntax::Kind::sum;
  Kernel kernel{.definition = sum ? Kernel::Combination::sum : Kernel::Combination::product};
  std::vector<std::string> parts;
  for (const Syntax& operand : node.operands) {
    const Kernel& resolved = kernel.operands.emplace_back(resolve(expression, operand));
    // Brackets around a like operation stay too: they fix the order of rounding.
    const bool bracketed = operand.kind == Syntax::Kind::sum || operand.kind == node.kind;
    parts.push_back(bracketed ? "(" + resolved.text + ")" : resolved.text);
  }
  kernel.text = join(parts, sum ? " + " : " * ");
  return kernel;
}

Kernel resolve(std::string_view expression, const Syntax& node) {
  if (node.kind == Syntax::Kind::call) return resolve_call(expression, node);
  if (node.kind != Syntax::Kind::number) return resolve_combination(expression, node);
  return {.text = fmt::format("{}", node.number), .definition = Kernel::Constant{node.number}};
}

bool looks_at_samples(const Kernel& kernel) {
  return std::holds_alternative<Kernel::Counting>(kernel.definition) ||
         std::ranges::any_of(kernel.operands, looks_at_samples);
}

}  // namespace

void combine(Kernel::Combination combination, std::span<double> values,
             std::span<const double> other) {
  if (combination == Kernel::Combination::sum) {
    std::transform(values.begin(), values.end(), other.begin(), values.begin(), std::plus());
  } else {
    std::transform(values.begin(), values.end(), other.begin(), values.begin(), std::multiplies());
  }
}

Kernel parse_kernel(std::string_view expression) {
  Kernel kernel = resolve(expression, parse_syntax(expression));
  if (!looks_at_samples(kernel)) {
    refuse_expression(expression, 0, "this is only a number; name a kernel, such as wl(h=3)");
  }
  return kernel;
}

}  // namespace gramtile
