#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "data/dataset.hpp"
#include "data/readers/line_share.hpp"
#include "data/readers/tu_files.hpp"

namespace gramtile {

/// The files of a TUDataset that have a row for each graph.
struct TuTargets {
  std::string counted_in;  ///< The file that gives the number of graphs.
  Partition rows;
  Buffer<Index> lines;
  std::vector<Column> columns;  ///< Those of `graph_attributes`, and then `graph_labels`.
};

/// Empty if there is neither file. Collective.
std::optional<TuTargets> read_tu_targets(const Communicator& comm, const TuFiles& files);

/// Gives `data` the columns that `names` asks for, or the default ones. Collective.
void choose_tu_targets(const Communicator& comm, const std::optional<TuTargets>& targets,
                       const std::vector<std::string>& names, bool required, Dataset& data);

/// Visits this rank's rows as fields, and returns how many every row of the file has. Collective.
Index for_each_tu_record(
    const Communicator& comm, const LineShare& file,
    const std::function<void(const Row&, const std::vector<std::string>&)>& visit);

}  // namespace gramtile
