#pragma once

#include <deque>

#include <atomic>
#include "store/result_file.hpp"

namespace gramtile {

/// A large matrix in a result, to which each rank writes at its own pace. Bands go on to the disk
/// while the next are computed, and do not pile up in the page cache.
///
/// HDF5's metadata does not survive a crash. So the matrix is the first thing in its file, only its
/// raw bytes are written while it grows, and a checkpoint has a copy of the few bytes around them.
class RowStream {
 public:
  /// `type` is float64 or float32. The file takes nothing else until `finish`. Collective.
  RowStream(ResultFile& file, Checkpoint& checkpoint, std::string name, const Axes& axes,
            Element type);

  /// Part of a row, or whole rows. Several threads may call it. Not collective: call it, and the
  /// next, within `Communicator::together`.
  void write(Index row, Index column, std::span<const double> values);
  /// For whole rows that have been written.
  void send_to_disk(Range rows);

  /// Brings what was written to the disk, and puts what resuming needs in the checkpoint.
  /// Collective.
  void record();
  /// Collective.
  void finish();

 private:
  bool resume();
  void start(const Axes& axes);
  [[nodiscard]] Index offset_of(Index row, Index column) const;

  ResultFile& file_;
  Checkpoint& checkpoint_;
  std::string name_;
  Index columns_;
  Element type_;
  Index bytes_;
  std::string head_;  ///< The bytes of the file before the matrix,
  std::string tail_;  ///< and after it.
  std::optional<File> raw_;
  std::atomic<std::uint64_t> checksum_ = 0;  ///< Of what this rank has written.
  std::deque<Range> in_flight_;
  Index bytes_in_flight_ = 0;
};

}  // namespace gramtile
