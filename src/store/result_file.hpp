#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "store/hdf5_file.hpp"
#include "store/pending_output.hpp"

namespace gramtile {

inline constexpr Index kFormatVersion = 1;

/// One rank's consecutive rows of an array that the ranks hold in order.
struct ArrayShare {
  std::string name;
  Axes axes;  ///< Of this rank's rows.
  Elements values;
};

/// An HDF5 result while it is being written. Rank 0 alone writes metadata and small arrays, so no
/// failure can leave ranks waiting inside HDF5; all ranks write bulk arrays. Everything is
/// collective.
class ResultFile {
 public:
  ResultFile(const Communicator& comm, OutputRequest request, const std::string& kind);

  [[nodiscard]] const Communicator& comm() const { return comm_; }
  [[nodiscard]] const Path& path() const { return output_.path(); }

  /// Rank 0 runs `change` on the file.
  void edit(const std::function<void(Hdf5File&)>& change);

  /// Writes arrays of numbers, each rank its own rows.
  void write_shares(const std::vector<ArrayShare>& shares);

  /// Marks the file complete and gives it its final name.
  void commit();

 private:
  friend class RowStream;

  /// Hands the file from rank 0 to all ranks, with its disk space reserved.
  void share();
  void unshare();

  Communicator comm_;
  PendingOutput output_;
  std::optional<Hdf5File> file_;
  std::optional<File> raw_;  ///< The same file while it is shared, for flushing.
};

/// A large matrix in a result, to which each rank writes bands of whole rows at its own pace. Bands
/// go on to the disk while the next are computed, and do not pile up in the page cache.
class RowStream {
 public:
  /// `type` is float64 or float32. Collective. The file takes nothing else until `finish`.
  RowStream(ResultFile& file, std::string name, const Axes& axes, Element type);

  /// Not collective: call it within `Communicator::together`.
  void write(Index first_row, std::span<const double> values);

  /// The same for a block of rows that are not whole.
  void write(Index first_row, Index first_column, const Table& block);

  /// Collective.
  void finish();

 private:
  /// `values` in the type of the array, until the next call.
  Elements stored(std::span<const double> values);
  [[nodiscard]] Range bytes_at(Index row, Index column, Index count) const;

  ResultFile& file_;
  std::string name_;
  Index columns_;
  Element type_;
  Buffer<float> rounded_;
  Index first_byte_ = 0;
  std::deque<Range> in_flight_;
  Index bytes_in_flight_ = 0;
};

/// The `kind` of a result. Refuses a file that is not a complete result in a format that we know.
std::string result_kind(const Hdf5File& file);

}  // namespace gramtile
