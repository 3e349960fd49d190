#pragma once

#include <cstdint>
#include <limits>
#include <map>
#include <string>
#include <string_view>

#include "gramtile/data/sample.hpp"
#include "parallel/communicator.hpp"

namespace gramtile {

/// What a vertex or an edge has where the data gives it no label, or an empty one.
inline constexpr Label kNoLabel = std::numeric_limits<Label>::min();

/// The one spelling of a value: `01`, `1.0` and ` 1` all give `1`, and other text is trimmed.
std::string canonical_value(std::string_view text);

/// Makes labels, and remembers the text of those that are hashes.
class LabelTable {
 public:
  Label intern(std::string_view text);
  [[nodiscard]] std::string text(Label label) const;

  /// Numbers by value and before any text; rows of several values by their first difference.
  [[nodiscard]] bool less(Label a, Label b) const;

  /// The texts of the labels that are hashes.
  [[nodiscard]] std::vector<std::string> texts() const;

  void add(const LabelTable& other) { texts_.insert(other.texts_.begin(), other.texts_.end()); }
  /// Teaches every rank the labels of all. Collective.
  void merge(const Communicator& comm);

 private:
  std::map<Label, std::string> texts_;
};

}  // namespace gramtile
