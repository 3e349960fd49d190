#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/buffer.hpp"
#include "core/index.hpp"

namespace gramtile {

/// Rows of varying length in one array: row i has the values from offsets[i] up to offsets[i + 1].
template <class T>
struct Ragged {
  std::vector<Index> offsets{0};
  Buffer<T> values;

  [[nodiscard]] Index size() const { return std::ssize(offsets) - 1; }
  [[nodiscard]] Range range(Index row) const { return {offsets[row], offsets[row + 1]}; }
  std::span<T> operator[](Index row) { return slice(values, range(row)); }
  std::span<const T> operator[](Index row) const { return slice(values, range(row)); }

  /// Makes a row of the values that were added since the last one.
  void end_row() { offsets.push_back(std::ssize(values)); }
  void add_row(std::span<const T> row) {
    values.insert(values.end(), row.begin(), row.end());
    end_row();
  }
  void append(const Ragged& other) {
    for (Index row = 0; row < other.size(); ++row) add_row(other[row]);
  }
  friend bool operator==(const Ragged&, const Ragged&) = default;
};

/// Many short texts, such as a column of a table.
using Texts = Ragged<char>;

inline std::string_view text_at(const Texts& texts, Index row) {
  return {texts[row].data(), texts[row].size()};
}

inline std::vector<std::string> to_strings(const Texts& texts) {
  std::vector<std::string> strings;
  strings.reserve(texts.size());
  for (Index row = 0; row < texts.size(); ++row) strings.emplace_back(text_at(texts, row));
  return strings;
}

inline Texts to_texts(std::span<const std::string> strings) {
  Texts texts;
  for (const std::string& text : strings) texts.add_row(text);
  return texts;
}

}  // namespace gramtile
