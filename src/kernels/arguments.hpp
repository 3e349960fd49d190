#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/syntax.hpp"

namespace gramtile {

struct Parameter {
  std::string name;
  std::string default_value;
};

/// The parameters of one use of a kernel. A getter refuses a wrong value, and points at it.
class Arguments {
 public:
  /// Refuses settings that are not among `parameters`, or that are given twice.
  Arguments(std::string_view expression, const Syntax& call, std::span<const Parameter> parameters);

  Index integer(std::string_view name, Index least, Index most);
  bool flag(std::string_view name);

  /// `name=value` for every parameter, each value in its one spelling.
  [[nodiscard]] std::vector<std::string> spelled_out() const;

 private:
  Setting& setting(std::string_view name);
  [[noreturn]] void refuse_value(const Setting& setting, std::string_view allowed) const;

  std::string_view expression_;
  std::vector<Setting> settings_;
};

}  // namespace gramtile
