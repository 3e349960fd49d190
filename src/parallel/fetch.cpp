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
}

}  // namespace gramtile
