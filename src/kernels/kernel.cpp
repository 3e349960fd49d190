#include "kernels/kernel.hpp"

#include <fmt/core.h>

#include "core/text.hpp"
#include "kernels/registry.hpp"
#include "kernels/syntax.hpp"

namespace gramtile {
namespace {

struct Scope {
  std::string_view expression;
  const MedianDistance& median;
};

Kernel resolve(const Scope& scope, const Syntax& node);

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

Kernel resolve_call(const Scope& scope, const Syntax& call) {
  const KernelEntry& entry = find_entry(scope.expression, call);
  const std::size_t most_operands = entry.takes_kernel ? 1 : 0;
  if (call.operands.size() > most_operands) {
    refuse_expression(scope.expression, call.operands[most_operands].position,
                      fmt::format("this is not a parameter; write {}", entry.signature()));
  }
  Kernel kernel{.text = entry.name};
  std::function<double()> median;
  if (entry.takes_kernel) {
    kernel.operands.push_back(call.operands.empty() ? parse_kernel("linear")
                                                    : resolve(scope, call.operands[0]));
    if (scope.median) median = [&] { return scope.median(kernel.operands[0]); };
  }
  Arguments arguments(scope.expression, call, entry.parameters, median);
  kernel.definition = entry.make(arguments);
  std::vector<std::string> parts = arguments.spelled_out();
  if (entry.takes_kernel) parts.insert(parts.begin(), kernel.operands[0].text);
  if (!parts.empty()) kernel.text += "(" + join(parts) + ")";
  return kernel;
}

Kernel resolve_combination(const Scope& scope, const Syntax& node) {
  const bool sum = node.kind == Syntax::Kind::sum;
  Kernel kernel{.definition = sum ? Kernel::Combination::sum : Kernel::Combination::product};
  std::vector<std::string> parts;
  for (const Syntax& operand : node.operands) {
    const Kernel& resolved = kernel.operands.emplace_back(resolve(scope, operand));
    // Brackets around a like operation stay too: they fix the order of rounding.
    const bool bracketed = operand.kind == Syntax::Kind::sum || operand.kind == node.kind;
    parts.push_back(bracketed ? "(" + resolved.text + ")" : resolved.text);
  }
  kernel.text = join(parts, sum ? " + " : " * ");
  return kernel;
}

Kernel resolve(const Scope& scope, const Syntax& node) {
  if (node.kind == Syntax::Kind::call) return resolve_call(scope, node);
  if (node.kind != Syntax::Kind::number) return resolve_combination(scope, node);
  return {.text = fmt::format("{}", node.number), .definition = Kernel::Constant{node.number}};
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

bool uses(const Kernel& kernel, Part part) {
  if (const auto* counting = std::get_if<Kernel::Counting>(&kernel.definition)) {
    return counting->features->part() == part;
  }
  return std::ranges::any_of(kernel.operands,
                             [&](const Kernel& operand) { return uses(operand, part); });
}

Kernel default_kernel(const Contents& contents) {
  if (contents.graphs) return parse_kernel("wl_oa(h=3)");
  return parse_kernel(contents.vectors ? "gaussian(linear)" : "spectrum(k=3)");
}

Kernel parse_kernel(std::string_view expression, const MedianDistance& median) {
  Kernel kernel = resolve({expression, median}, parse_syntax(expression));
  if (std::ranges::none_of(kParts, [&](Part part) { return uses(kernel, part); })) {
    refuse_expression(expression, 0, "this is only a number; name a kernel, such as wl(h=3)");
  }
  return kernel;
}

}  // namespace gramtile
