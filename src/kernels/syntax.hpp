#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/index.hpp"

namespace gramtile {

/// `name=value` in a kernel's brackets.
struct Setting {
  std::string name;
  std::string value;
  Index name_position = 0;
  Index value_position = 0;
};

/// A kernel expression as it was written, before any name is looked up.
struct Syntax {
  enum class Kind { number, call, sum, product };

  Kind kind = Kind::number;
  Index position = 0;
  double number = 0;
  std::string name;
  std::vector<Syntax> operands;
  std::vector<Setting> settings;
};

Syntax parse_syntax(std::string_view expression);

/// Whether it could name a kernel or a parameter.
bool is_name(std::string_view text);

/// Refuses an expression, and points at `position` in it.
[[noreturn]] void refuse_expression(std::string_view expression, Index position,
                                    std::string_view cause);

}  // namespace gramtile
