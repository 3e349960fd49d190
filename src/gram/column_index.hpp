#pragma once

#include <bit>
#include <cstdint>
#include <variant>
#include <vector>

#include "gram/features.hpp"

namespace gramtile {

/// The features of a panel's columns, arranged so that a row can be compared with all at once.
///
/// A few hundred features are in most graphs, and the rest in almost none. The frequent ones are
/// stored densely, as lines of counts that vector instructions add up. Each of the others has a
/// list of the columns that have it.
class ColumnIndex {
 public:
  /// The columns whose lines lie together in memory.
  static constexpr Index kStrip = 128;

  template <class Count>
  struct Posting {
    std::uint32_t column;
    Count count;
  };

  template <class Count>
  struct Storage {
    Buffer<Count> lines;              ///< Strips × frequent features × kStrip.
    Buffer<Posting<Count>> postings;  ///< Feature by feature, in the order of the columns.
  };

  /// Where one feature is stored. An absent feature has an empty list.
  struct Place {
    Index start = 0;         ///< Its line, or its first posting.
    std::uint32_t size = 0;  ///< Of its list.
    bool frequent = false;
  };

  /// Features are numbered below `feature_count`.
  ColumnIndex(const Features& columns, Index feature_count);

  [[nodiscard]] Place find(Index feature) const {
    const Word& word = words_[feature / 64];
    return (word.present >> feature % 64 & 1) == 0 ? Place{} : places_[slot(feature)];
  }

  [[nodiscard]] Index line_count() const { return line_count_; }
  /// 16-bit counts wherever all of them fit.
  [[nodiscard]] const auto& storage() const { return storage_; }
  /// The largest k(y,y) in these strips.
  [[nodiscard]] double largest_self(Range strips) const {
    return std::ranges::max(slice(largest_selves_, strips));
  }

 private:
  /// A bit for each feature of the whole data set, so that only those present here need a `Place`.
  struct Word {
    std::uint64_t present = 0;
    Index present_before = 0;
  };

  [[nodiscard]] Index slot(Index feature) const {
    const Word& word = words_[feature / 64];
    return word.present_before +
           std::popcount(word.present & ((std::uint64_t{1} << feature % 64) - 1));
  }

  template <class Count>
  Storage<Count> store(const Ragged<FeatureCount>& columns, std::span<const Index> slots,
                       Index posting_count);

  std::vector<Word> words_;
  Buffer<Place> places_;
  Index line_count_ = 0;
  std::vector<double> largest_selves_;
  std::variant<Storage<std::uint16_t>, Storage<double>> storage_;
};

}  // namespace gramtile
