#pragma once

#include <cstdint>
#include <vector>

#include "core/key.hpp"
#include "learn/problem.hpp"

namespace gramtile {

/// What must be kept together, and what should be spread evenly, when samples are split.
struct Grouping {
  std::vector<Index> groups;
  std::vector<Index> strata;
  std::uint64_t seed = 0;

  /// Each sample alone, in the stratum of its classes.
  Grouping(const Problem& problem, std::uint64_t random_seed);

  [[nodiscard]] Index group_count(std::span<const Index> rows) const;

  /// The part of each of `rows`, where part k should get `shares[k]` of every stratum. Each
  /// `stream` gives another shuffle.
  [[nodiscard]] std::vector<Index> deal(std::span<const Index> rows, std::span<const double> shares,
                                        Index stream) const;
  /// Into so many equal folds.
  [[nodiscard]] std::vector<Index> deal(std::span<const Index> rows, Index folds,
                                        Index stream) const {
    return deal(rows, std::vector<double>(folds, 1), stream);
  }
};

/// One fit and its test. Both lists rise.
struct Split {
  Index repeat = 0;
  Index fold = 0;
  bool is_inner = false;
  std::vector<Index> train;
  std::vector<Index> held;
};

/// All splits of a cross-validation. The outer ones come first, by repeat and fold, and then the
/// inner ones of each, so that splits that run side by side are of a size.
struct Folds {
  Grouping grouping;
  /// For each repeat, each sample's fold. A sample with a negative one is never held out.
  std::vector<std::vector<Index>> assignments;
  Index count = 0;
  Index inner_count = 0;
  bool pooled = false;  ///< Folds are too small to score, so each repeat is scored as one.

  [[nodiscard]] Index repeats() const { return std::ssize(assignments); }
  [[nodiscard]] Index outer_count() const { return repeats() * count; }
  [[nodiscard]] Index split_count() const { return outer_count() * (1 + inner_count); }
  [[nodiscard]] Split split(Index number) const;
  /// The numbers of an outer split's inner ones.
  [[nodiscard]] Range inner_splits(Index outer) const {
    return {outer_count() + outer * inner_count, outer_count() + (outer + 1) * inner_count};
  }
};

}  // namespace gramtile
