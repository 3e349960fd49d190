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
  std::string group;  ///< A name for several columns together, such as `graph_attributes`.
  Texts cells;
};

/// The samples that were left out because they are invalid. The same on every rank.
struct Skipped {
  std::vector<std::string> ids;
  std::vector<std::string> first_problems;  ///< Of the first few.

  /// To follow the colon of a message.
  [[nodiscard]] std::string problem_lines() const;
};

/// This rank's share of a data set, or of a batch of one.
struct Dataset {
  Samples samples;
  Texts ids;
  Buffer<Index> lines;    ///< Where each sample's cells are in their file; 0 if it has no lines.
  Buffer<Index> records;  ///< Each sample's position in the input, invalid samples counted.
  Texts problems;  ///< The place and the cause for an invalid sample, and empty for the others.
  std::vector<Column> targets;
  std::vector<Column> columns;  ///< The others that were asked for.
  LabelTable labels;
  EdgeCleanup cleanup;  ///< On this rank.

  Skipped skipped;
  std::vector<std::string> notes;  ///< What the reader found or chose, for the summary.

  [[nodiscard]] Index size() const { return samples.size(); }

  /// Gives the arrays that a reader did not fill their default for each sample. Ids count from
  /// `first_id`.
  void fill_defaults(Index first_id = 1);

  /// Adds `other`'s local rows to these. The partition is left for the caller to set.
  void append(const Dataset& other);
};

/// The samples at `positions`, in that order, shared evenly. Every rank gives all. Collective.
Dataset select(const Communicator& comm, Dataset data, std::span<const Index> positions);

/// Adds a batch's invalid samples to `invalid`, and returns their positions in it. Collective.
Buffer<Index> find_invalid(const Communicator& comm, const Dataset& batch, Skipped& invalid);

/// Every sample's id, on every rank. Collective.
std::vector<std::string> all_ids(const Communicator& comm, const Dataset& data);

}  // namespace gramtile
