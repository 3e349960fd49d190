#pragma once

#include <span>
#include <string>
#include <vector>

#include "data/samples.hpp"
#include "gramtile/data/options.hpp"

namespace gramtile {

/// This rank's share of a named column, as the file spells it.
struct Column {
  std::string name;
  std::string source;           ///< The file, for messages.
  Task task = Task::automatic;  ///< Where the format says what the column is for.
  Texts cells;
};

/// This rank's share of a data set.
struct Dataset {
  Samples samples;
  Texts ids;
  Buffer<Index> lines;  ///< Where each sample's cells are in their file.
  std::vector<Column> targets;
  LabelTable labels;
  std::vector<std::string> notes;  ///< What the reader found or chose, for the summary.

  [[nodiscard]] Index size() const { return samples.size(); }
};

/// The samples at `positions`, in that order, shared evenly. Every rank gives all. Collective.
Dataset select(const Communicator& comm, const Dataset& data, std::span<const Index> positions);

/// Every sample's id, on every rank. Collective.
std::vector<std::string> all_ids(const Communicator& comm, const Dataset& data);

}  // namespace gramtile
