#include "kernels/arguments.hpp"

#include <fmt/core.h>

#include "core/text.hpp"

namespace gramtile {

Arguments::Arguments(std::string_view expression, const Syntax& call,
                     std::span<const Parameter> parameters, std::function<double()> median)
    : expression_(expression), median_(std::move(median)) {
  std::vector<std::string> names;
  for (const Parameter& parameter : parameters) {
    names.push_back(parameter.name);
    settings_.push_back({parameter.name, parameter.default_value, call.position, call.position});
  }
  for (const Setting& written : call.settings) {
    if (std::ranges::find(names, written.name) == names.end()) {
      const std::string hint =
          names.empty() ? "it takes none"
                        : fmt::format("the nearest is '{}'", nearest_name(written.name, names));
      refuse_expression(
          expression, written.name_position,
          fmt::format("{} has no parameter {}; {}", call.name, quote(written.name), hint));
    }
    if (!given_.insert(written.name).second) {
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

double Arguments::positive(std::string_view name) {
  Setting& given = setting(name);
  const double value = parse_number(given.value).value_or(0);
  if (value < 1e-150 || value > 1e150) refuse_value(given, "a number from 1e-150 to 1e150");
  given.value = fmt::format("{}", value);
  return value;
}

double Arguments::width(std::string_view name) {
  Setting& given = setting(name);
  if (given.value == "median") {
    if (!median_) return 1;
    given.value = fmt::format("{}", median_());
  }
  return positive(name);
}

bool Arguments::replaces(std::string_view name, std::string_view usual) {
  if (!given_.contains(name)) return false;
  if (given_.contains(usual)) {
    refuse_expression(expression_, setting(name).name_position,
                      fmt::format("give {} or {}, not both", usual, name));
  }
  setting(usual).value.clear();
  return true;
}

std::vector<std::string> Arguments::spelled_out() const {
  std::vector<std::string> parts;
  for (const Setting& given : settings_) {
    if (!given.value.empty()) parts.push_back(given.name + "=" + given.value);
  }
  return parts;
}

}  // namespace gramtile
