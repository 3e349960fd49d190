#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "core/index.hpp"
#include "gramtile/commands/summary.hpp"

namespace gramtile {

/// Collects both forms of a summary: lines for a person, and values for a script.
class SummaryBuilder {
 public:
  SummaryBuilder();
  ~SummaryBuilder();
  SummaryBuilder(const SummaryBuilder&) = delete;
  SummaryBuilder& operator=(const SummaryBuilder&) = delete;

  void line(std::string_view label, std::string_view text);

  /// A path such as `metrics/r2` makes the objects on its way, and a number in it an array. The
  /// value is an Index, a double, a string, a vector of one of those, or vectors of strings.
  template <class Value>
  void set(const std::string& path, const Value& value);
  /// `json` is taken as text if it does not parse.
  void set_json(const std::string& path, const std::string& json);

  [[nodiscard]] Summary build() const;

 private:
  struct Values;

  std::vector<std::pair<std::string, std::string>> lines_;
  std::unique_ptr<Values> values_;
};

}  // namespace gramtile
