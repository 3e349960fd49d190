#pragma once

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
  ResultFile(const Communicator& comm, OutputRequest request, std::string kind);

  [[nodiscard]] const Communicator& comm() const { return comm_; }
  [[nodiscard]] const Path& path() const { return output_.path(); }

  /// Claims disk space until the first `edit`, so that a full disk shows before the work.
  void reserve(Index bytes);

  /// Rank 0 runs `change` on the file.
  void edit(const std::function<void(Hdf5File&)>& change);

  /// Writes arrays of numbers, each rank its own rows.
  void write_shares(const std::vector<ArrayShare>& shares);

  /// Marks the file complete and gives it its final name.
  void commit();

 private:
  friend class RowStream;

  /// Opens the partial file as plain bytes, on every rank.
  void open_raw(std::optional<File>& raw) const;
  void write_kind(Hdf5File& file) const;

  Communicator comm_;
  PendingOutput output_;
  std::string kind_;
  Checksums checksums_;
  bool created_ = false;
  std::optional<Hdf5File> file_;
};

/// Opens a file to read it as a result, with a plain refusal of what is no HDF5 file.
const Hdf5File& open_result(std::optional<Hdf5File>& file, const Path& path);

/// The `kind` of a result. Refuses a file that is not a complete result in a format that we know.
std::string result_kind(const Hdf5File& file);

}  // namespace gramtile
