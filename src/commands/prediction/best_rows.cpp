#include "commands/prediction/best_rows.hpp"

#include <cmath>

namespace gramtile {

void BestRows::add(const Communicator& comm, Dataset batch, std::span<const double> scores) {
  const bool full = std::ssize(scores_) == count_;
  std::vector<Index> rivals = indices({0, batch.size()});
  std::erase_if(rivals, [&](Index i) {
    return std::isnan(scores[i]) || (full && scores[i] <= scores_.back());
  });
  if (best_ && rivals.empty()) return;
  batch = select(comm, std::move(batch), rivals);
  batch.skipped = {};

  // Each rank will hold its old samples and then its new ones.
  const Partition old_shares = best_ ? best_->samples.partition : Partition::even(comm, 0);
  const Partition new_shares = batch.samples.partition;
  std::vector<Index> places;
  for (Index i = 0; i < old_shares.size(); ++i)
    places.push_back(i + new_shares.share(old_shares.owner(i)).begin);
  for (Index i = 0; i < new_shares.size(); ++i)
    places.push_back(i + old_shares.share(new_shares.owner(i)).end);
  if (best_) {
    best_->append(batch);
  } else {
    best_ = std::move(batch);
  }
  best_->samples.partition =
      Partition::as_held(comm, old_shares.mine().size() + new_shares.mine().size());

  std::ranges::copy(pick(scores, rivals), std::back_inserter(scores_));
  std::vector<Index> order = indices({0, std::ssize(scores_)});
  std::ranges::stable_sort(order, std::greater(), [&](Index i) { return scores_[i]; });
  order.resize(std::min(count_, std::ssize(order)));
  scores_ = pick(scores_, order);
  best_ = select(comm, std::move(*best_), pick(places, order));
}

}  // namespace gramtile
