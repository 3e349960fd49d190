#pragma once

#include <functional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/syntax.hpp"
#include "kernels/training_set.hpp"

namespace gramtile {

struct Parameter {
  std::string name;
  std::string default_value;  ///< Empty for one that stands in for another.
};

/// The parameters of one use of a kernel. A getter refuses a wrong value, and points at it.
class Arguments {
 public:
  /// Refuses settings that are not among `parameters`, or that are given twice.
  Arguments(std::string_view expression, const Syntax& call, std::span<const Parameter> parameters,
            const Kernel* operand, TrainingSet* training);

  /// The kernel in its brackets.
  [[nodiscard]] const Kernel& operand() const { return *operand_; }
  [[noreturn]] void refuse_operand(std::string_view needed) const;

  /// Null until there is one. Until then a kernel is only checked, and gives no values.
  [[nodiscard]] TrainingSet* training() const { return training_; }
  /// How many attributes each vertex has. Refuses a training set with none.
  Index required_attributes() const;  // NOLINT(modernize-use-nodiscard)

  bool is(std::string_view name, std::string_view word) { return setting(name).value == word; }
  bool is_auto(std::string_view name) { return is(name, "auto"); }
  /// Replaces `auto` by what `rule` makes of the training set, if there is one.
  void settle(std::string_view name, const std::function<std::string(TrainingSet&)>& rule);
  /// For a parameter that has no meaning here. Refuses any value but `auto`.
  void leave_out(std::string_view name, std::string_view reason);

  Index integer(std::string_view name, Index least, Index most);
  std::uint64_t seed() { return integer("seed", 0, INT64_MAX); }
  /// The position of the value among `words`.
  Index choice(std::string_view name, const std::vector<std::string>& words);
  bool flag(std::string_view name) { return choice(name, {"true", "false"}) == 0; }
  double number(std::string_view name, double least = -1e150);
  double not_negative(std::string_view name) { return number(name, 0); }
  double positive(std::string_view name) { return number(name, 1e-150); }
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
  const Syntax& call_;
  const Kernel* operand_;
  TrainingSet* training_;
  std::vector<Setting> settings_;
  std::set<std::string, std::less<>> given_;
};

}  // namespace gramtile
