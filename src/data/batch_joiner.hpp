#pragma once

#include <optional>
#include "data/dataset.hpp"

namespace gramtile {

/// Collects batches, of which every rank holds a share, into one data set in input order.
class BatchJoiner {
 public:
  /// Leaves out the samples at the sorted positions `dropped`.
  void add(const Communicator& comm, Dataset batch, std::span<const Index> dropped) {
    const Partition partition = batch.samples.partition;
    held_.resize(comm.size());
    for (int rank = 0; rank < comm.size(); ++rank) {
      for (const Index position : indices(partition.share(rank))) {
        if (!std::ranges::binary_search(dropped, position)) kept_.emplace_back(rank, held_[rank]);
        ++held_[rank];
      }
    }
    in_order_ = !joined_ && dropped.empty();
    if (joined_) return joined_->append(batch);
    joined_ = std::move(batch);
  }

  [[nodiscard]] Index size() const { return std::ssize(kept_); }

  /// Collective.
  Dataset join(const Communicator& comm) {
    if (in_order_) return std::move(*joined_);
    const Partition held = joined_->samples.partition =
        Partition::as_held(comm, held_[comm.rank()]);
    std::vector<Index> positions;
    positions.reserve(kept_.size());
    for (const auto& [rank, place] : kept_) positions.push_back(held.share(rank).begin + place);
    return select(comm, std::move(*joined_), positions);
  }

 private:
  std::optional<Dataset> joined_;
  std::vector<Index> held_;                  ///< How many rows each rank has.
  std::vector<std::pair<int, Index>> kept_;  ///< Each sample's rank, and its row there.
  bool in_order_ = false;
};

}  // namespace gramtile
