#include "data/dataset.hpp"

namespace gramtile {

Dataset select(const Communicator& comm, const Dataset& data, std::span<const Index> positions) {
  const Partition partition = Partition::even(comm, std::ssize(positions));
  const Fetch fetch(comm, data.samples.partition, slice(positions, partition.mine()));
  Dataset selected{.samples = fetch_samples(fetch, data.samples, partition),
                   .ids = fetch.ragged(data.ids),
                   .lines = fetch.fixed(data.lines),
                   .labels = data.labels,
                   .notes = data.notes};
  for (const Column& column : data.targets) {
    selected.targets.push_back(
        {column.name, column.source, column.task, fetch.ragged(column.cells)});
  }
  return selected;
}

std::vector<std::string> all_ids(const Communicator& comm, const Dataset& data) {
  return to_strings(comm.concatenate(data.ids));
}

}  // namespace gramtile
