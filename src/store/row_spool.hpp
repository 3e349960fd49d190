#pragma once

#include <optional>

#include "core/table.hpp"
#include "parallel/checkpoint.hpp"

namespace gramtile {

/// Rows of numbers that took long to compute, kept in a checkpoint in the order in which they came.
/// Every rank gives and gets all of them, and everything but the accessors is collective.
class RowSpool {
 public:
  RowSpool(Communicator comm, Checkpoint& checkpoint);

  /// How many of the next rows an earlier run left.
  [[nodiscard]] Index rows_to_replay() const { return std::max<Index>(resumed_ - rows_, 0); }
  [[nodiscard]] double resumed_fraction() const {
    return static_cast<double>(resumed_) / static_cast<double>(std::max<Index>(rows_, 1));
  }

  Table replay(Index rows, Index columns);
  /// Also offers the checkpoint a save.
  void append(const Table& rows);

 private:
  void flush();

  Communicator comm_;
  Checkpoint& checkpoint_;
  Index resumed_ = 0;
  Index rows_ = 0;
  Index bytes_ = 0;  ///< Of the rows so far, those still `waiting_` included.
  Index written_ = 0;
  std::string waiting_;  ///< On rank 0. A short job never touches the disk.
};

}  // namespace gramtile
