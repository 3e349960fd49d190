#pragma once

#include <optional>

#include "core/table.hpp"
#include "data/dataset.hpp"

namespace gramtile {

/// The samples with the highest scores so far, best first. Of two with one score, the earlier wins.
class BestRows {
 public:
  explicit BestRows(Index count) : count_(count) {}

  /// `scores` has one for each sample of the batch; those that are NaN are left out. Collective.
  void add(const Communicator& comm, Dataset batch, std::span<const double> scores);

  /// After at least one batch.
  Dataset& samples() { return *best_; }

 private:
  Index count_;
  std::optional<Dataset> best_;
  std::vector<double> scores_;
};

}  // namespace gramtile
