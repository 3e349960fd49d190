#include "kernels/kernel.hpp"

#include <fmt/format.h>

#include "core/text.hpp"
#include "kernels/registry.hpp"
#include "kernels/syntax.hpp"

namespace gramtile {
namespace {

struct Scope {
  std::string_view expression;
  TrainingSet* training;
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
  const std::size_t most_operands = entry.takes_kernel() ? 1 : 0;
  if (call.operands.size() > most_operands) {
    refuse_expression(scope.expression, call.operands[most_operands].position,
                      fmt::format("this is not a parameter; write {}", entry.signature()));
  }
  const std::string& name = entry.same_as.empty() ? entry.name : entry.same_as;
  Kernel kernel{.text = name, .name = name};
  if (entry.takes_kernel()) {
    kernel.operands.push_back(call.operands.empty()
                                  ? parse_kernel(entry.default_operand, scope.training)
                                  : resolve(scope, call.operands[0]));
  }
  Arguments arguments(scope.expression, call, entry.parameters, kernel.operands.data(),
                      scope.training);
  kernel.definition = entry.make(arguments);
  std::vector<std::string> parts = arguments.spelled_out();
  if (entry.takes_kernel()) parts.insert(parts.begin(), kernel.operands[0].text);
  // A base kernel has taken what it needs of its operand, whose own values are never computed.
  if (kernel.base() != nullptr) kernel.operands.clear();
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

const BaseKernel* Kernel::base() const {
  if (const auto* counting = std::get_if<Counting>(&definition)) return counting->features.get();
  const auto* const pairwise = std::get_if<Pairwise>(&definition);
  return pairwise != nullptr ? pairwise->get() : nullptr;
}

bool uses_attributes(const Kernel& kernel) {
  return kernel.base() != nullptr ? kernel.base()->uses_attributes()
                                  : std::ranges::any_of(kernel.operands, uses_attributes);
}

bool uses(const Kernel& kernel, Part part) {
  if (kernel.base() != nullptr) return kernel.base()->part() == part;
  if (std::holds_alternative<Kernel::Precomputed>(kernel.definition)) return part == Part::matrix;
  return std::ranges::any_of(kernel.operands,
                             [&](const Kernel& operand) { return uses(operand, part); });
}

bool uses_samples(const Kernel& kernel) {
  return std::ranges::any_of(kParts, [&](Part part) { return uses(kernel, part); });
}

bool needs_diagonal(const Kernel& kernel) {
  const auto* const transform = std::get_if<Kernel::Transformed>(&kernel.definition);
  return (transform != nullptr && (*transform)->uses_terms()) ||
         std::ranges::any_of(kernel.operands, needs_diagonal);
}

Kernel default_kernel(const Contents& contents) {
  if (contents.has(Part::matrix)) return parse_kernel("precomputed");
  if (contents.graphs) return parse_kernel("wl_oa(h=3)");
  return parse_kernel(contents.vectors ? "gaussian(linear)" : "spectrum(k=3)");
}

Kernel distances_of(const Kernel& kernel) {
  return {"distance(" + kernel.text + ")", distance_transform(), {kernel}};
}

Kernel parse_kernel(std::string_view expression, TrainingSet* training) {
  Kernel kernel = resolve({expression, training}, parse_syntax(expression));
  if (!uses_samples(kernel)) {
    refuse_expression(expression, 0, "this is only a number; name a kernel, such as wl(h=3)");
  }
  return kernel;
}

}  // namespace gramtile
