#include "kernels/arguments.hpp"

#include <fmt/format.h>

#include "core/errors.hpp"
#include "core/text.hpp"

namespace gramtile {

Arguments::Arguments(std::string_view expression, const Syntax& call,
                     std::span<const Parameter> parameters, const Kernel* operand,
                     TrainingSet* training)
    : expression_(expression), call_(call), operand_(operand), training_(training) {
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

Index Arguments::choice(std::string_view name, const std::vector<std::string>& words) {
  Setting& given = setting(name);
  const auto found = std::ranges::find(words, lower_case(given.value));
  if (found == words.end()) refuse_value(given, join(words, " or "));
  given.value = *found;
  return found - words.begin();
}

double Arguments::number(std::string_view name, double least) {
  Setting& given = setting(name);
  const double value = parse_number(given.value).value_or(1e300);
  if (value < least || value > 1e150) {
    refuse_value(given, fmt::format("a number from {:g} to 1e150", least));
  }
  given.value = fmt::format("{}", value);
  return value;
}

double Arguments::width(std::string_view name) {
  Setting& given = setting(name);
  if (given.value == "median") {
    if (training_ == nullptr) return 1;
    given.value = fmt::format("{}", training_->median_distance(*operand_));
  }
  return positive(name);
}

void Arguments::settle(std::string_view name,
                       const std::function<std::string(TrainingSet&)>& rule) {
  if (training_ != nullptr && is_auto(name)) setting(name).value = rule(*training_);
}

void Arguments::leave_out(std::string_view name, std::string_view reason) {
  Setting& given = setting(name);
  if (!is_auto(name)) {
    refuse_expression(expression_, given.name_position,
                      fmt::format("{} has no meaning here: {}", name, reason));
  }
  given.value.clear();
}

void Arguments::refuse_operand(std::string_view needed) const {
  refuse_expression(expression_,
                    call_.operands.empty() ? call_.position : call_.operands[0].position,
                    fmt::format("{} needs {}", call_.name, needed));
}

Index Arguments::required_attributes() const {
  if (training_ == nullptr) return 0;
  if (training_->contents().attribute_count > 0) return training_->contents().attribute_count;
  refuse(
      "{} as it is given compares vertex attributes, and the data has no vertex attributes; use {}",
      call_.name,
      std::ranges::count(settings_, "node", &Setting::name) > 0 ? "node=label"
                                                                : "a kernel such as wl");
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
