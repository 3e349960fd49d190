#include "parallel/fetch.hpp"

#include "parallel/routing.hpp"

namespace gramtile {

Fetch::Fetch(Communicator comm, const Partition& partition, std::span<const Index> wanted)
    : comm_(std::move(comm)), arrivals_(wanted.size()) {
  const Routing routing(comm_.size(), std::ssize(wanted),
                        [&](Index place) { return partition.owner(wanted[place]); });
  for (Index place = 0; place < std::ssize(wanted); ++place) {
    arrivals_[routing.slot(place)] = place;
  }
  asked_ = routing.send(comm_, wanted);
  for (Index& item : asked_.values) item -= partition.mine().begin;
  const auto skips = [](Index item, Index next) { return next != item + 1; };
  for (int rank = 0; rank < comm_.size(); ++rank)
    in_runs_ = in_runs_ && std::ranges::adjacent_find(asked_[rank], skips) == asked_[rank].end();
}

}  // namespace gramtile
