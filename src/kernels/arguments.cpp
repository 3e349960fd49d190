#include "kernels/arguments.hpp"

#include <fmt/core.h>

#include <set>

#include "core/text.hpp"

namespace gramtile {

Arguments::Arguments(std::string_view expression, const Syntax& call,
                     std::span<const Parameter> parameters)
    : expression_(expression) {
  std::vector<std::string> names;
  for (const Parameter& parameter : parameters) {
    names.push_back(parameter.name);
    settings_.push_back({parameter.name, parameter.default_value, call.position, call.position});
  }
  std::set<std::string> given;
  for (const Setting& written : call.settings) {
    if (std::ranges::find(names, written.name) == names.end()) {
      const std::string hint =
          names.empty() ? "it takes none"
                        : fmt::format("the nearest is '{}'", nearest_name(written.name, names));
      refuse_expression(
          expression, written.name_position,
          fmt::format("{} has no parameter {}; {}", call.name, quote(written.name), hint));
    }
    if (!given.insert(written.name).second) {
      refuse_expression(expression, written.name_position, written.name + " is given twice");
    }
    setting(written.name) = written;
  }
}

Setting& Arguments::setting(std::string_view name) {
  return settings_.at(std::ranges::find(settings_, name, &Setting::name) - settings_.begin());
}

void Arguments::refuse_value(const Setting& setting, std::string_view allowed) const {
  refuse_expression(
      expression_, setting.value_position,
      fmt::format("{} must be {}, not {}", setting.name, allowed, quote(setting.value)));
}

Index Arguments::integer(std::string_view name, Index least, Index most) {
  Setting& given = setting(name);
  const std::optional<Index> value = parse_integer(given.value);
  if (!value || *value < least || *value > most) {
    refuse_value(given, fmt::format("a whole number from {} to {}", least, most));
  }
  given.value = std::to_string(*value);
  return *value;
}

bool Arguments::flag(std::string_view name) {
  Setting& given = setting(name);
  const std::string value = lower_case(given.value);
  if (value != "true" && value != "false") refuse_value(given, "true or false");
  given.value = value;
  return value == "true";
}

std::vector<std::string> Arguments::spelled_out() const {
  std::vector<std::string> parts;
  parts.reserve(settings_.size());
  for (const Setting& given : settings_) parts.push_back(given.name + "=" + given.value);
  return parts;
}

}  // namespace gramtile
