#pragma once

#include <functional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/syntax.hpp"

namespace gramtile {

struct Parameter {
  std::string name;
  std::string default_value;  ///< Empty for one that stands in for another.
};

/// The parameters of one use of a kernel. A getter refuses a wrong value, and points at it.
class Arguments {
 public:
  /// Refuses settings that are not among `parameters`, or that are given twice.
  /// `median` is empty until there is a training set.
  Arguments(std::string_view expression, const Syntax& call, std::span<const Parameter> parameters,
            std::function<double()> median);

  Index integer(std::string_view name, Index least, Index most);
  bool flag(std::string_view name);
  double positive(std::string_view name);
  /// A positive number, or `median`: 1 until there is a training set.
  double width(std::string_view name);

  /// Whether `name` was given in place of `usual`, which is then left out. Refuses both together.
  bool replaces(std::string_view name, std::string_view usual);

  /// `name=value` for every parameter, each value in its one spelling.
  [[nodiscard]] std::vector<std::string> spelled_out() const;

 private:
  Setting& setting(std::string_view name);
  [[noreturn]] void refuse_value(const Setting& setting, std::string_view allowed) const;

  std::string_view expression_;
  std::function<double()> median_;
  std::vector<Setting> settings_;
  std::set<std::string, std::less<>> given_;
};

}  // namespace gramtile
