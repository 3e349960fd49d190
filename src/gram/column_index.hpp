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
  class Place {
   public:
    static constexpr Index kLine = (1 << 26) - 1;

    Place() = default;
    /// A list, or with a size of `kLine` the line with the number `start`.
    Place(Index start, Index size) : word_(start * (kLine + 1) + size) {}

    [[nodiscard]] bool is_line() const { return size() == kLine; }
    [[nodiscard]] Index start() const { return word_ >> 26; }
    [[nodiscard]] Index size() const { return word_ & kLine; }

    void grow() { ++word_; }
    void advance() { word_ += kLine + 1; }

   private:
    Index word_ = 0;
  };

  /// Features are numbered below `feature_count`.
  ColumnIndex(const Features& columns, Index feature_count);

  [[nodiscard]] Place find(Index feature) const {
    const bool absent = !words_.empty() && (words_[feature / 64].present >> feature % 64 & 1) == 0;
    return absent ? Place{} : places_[slot(feature)];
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
  /// A panel that has more entries than there are features does without.
  struct Word {
    std::uint64_t present = 0;
    Index present_before = 0;
  };

  [[nodiscard]] Index slot(Index feature) const {
    if (words_.empty()) return feature;
    const Word& word = words_[feature / 64];
    return word.present_before +
           std::popcount(word.present & ((std::uint64_t{1} << feature % 64) - 1));
  }

  /// Some whole strips, which one thread indexes.
  struct Part {
    Range columns;
    Buffer<Place>
        places;  ///< First how many of the columns have a feature, and then where to go on.
    double largest_count = 0;
  };

  Index mark_present(std::span<const FeatureCount> entries, Index feature_count);
  void count(const Ragged<FeatureCount>& columns, Part& part) const;
  Index lay_out(std::span<Part> parts, Index line_from);
  template <class Count>
  Storage<Count> store(const Ragged<FeatureCount>& columns, std::span<Part> parts,
                       Index posting_count) const;

  std::vector<Word> words_;
  Buffer<Place> places_;
  Index line_count_ = 0;
  std::vector<double> largest_selves_;
  std::variant<Storage<std::uint16_t>, Storage<double>> storage_;
};

}  // namespace gramtile
