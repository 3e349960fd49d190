#pragma once

#include <optional>
#include <string>
#include <utility>

namespace gramtile {

/// What a command did. It is the same on every rank.
class Summary {
 public:
  Summary(std::string text, std::string json) : text_(std::move(text)), json_(std::move(json)) {}

  /// A few lines for a person. The wording may change between releases.
  [[nodiscard]] const std::string& text() const { return text_; }
  /// The object that `--json` prints.
  [[nodiscard]] const std::string& json() const { return json_; }
  /// A number in that object, such as `n` or `metrics/r2`.
  [[nodiscard]] std::optional<double> number(const std::string& path) const;

 private:
  std::string text_;
  std::string json_;
};

}  // namespace gramtile
