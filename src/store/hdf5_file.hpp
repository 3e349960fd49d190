#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/buffer.hpp"
#include "core/file.hpp"
#include "parallel/communicator.hpp"
#include "store/checksums.hpp"

namespace gramtile {

class Hdf5Handle;

/// An open HDF5 file. Names are absolute, such as `/training/edges`; groups are made as needed.
/// Errors are refusals when the file is open for reading, and failures otherwise.
class Hdf5File {
 public:
  enum class Mode { read, create, update };

  /// For this process alone. What was written is kept only after a `close`.
  Hdf5File(Path path, Mode mode);
  /// For all ranks through MPI-IO, to call `write_rows` on arrays that exist. Collective, as is
  /// `close`; without a `close` the file is abandoned, since other ranks may never join in.
  Hdf5File(Path path, const Communicator& comm);
  /// For reading, from the bytes of a whole file.
  Hdf5File(Path name, std::string image);
  ~Hdf5File();
  Hdf5File(const Hdf5File&) = delete;
  Hdf5File& operator=(const Hdf5File&) = delete;

  static bool is_hdf5(const Path& path);

  /// HDF5's own clean-up crashes after a close that failed, as on a lost file system. A program
  /// that closes its files can do without it, by calling this before MPI starts.
  static void skip_cleanup_at_exit();

  /// For one process, this also claims the disk space of all that was declared.
  void close();
  [[nodiscard]] const Path& path() const { return path_; }

  /// From now on, adds all that is written to `checksums`.
  void track(Checksums& checksums) { checksums_ = &checksums; }

  void set_attribute(const std::string& object, const std::string& name, const std::string& value);
  void set_attribute(const std::string& object, const std::string& name, Index value);

  /// A contiguous array with its place in the file fixed, and nothing written to it.
  void declare(const std::string& name, const Axes& axes, Element type);
  void write_rows(const std::string& name, Index first_row, const Elements& values);
  void write(const std::string& name, const Axes& axes, const Elements& values);
  /// Adds rows to an array that grows. `axes` are those of `values`.
  void append(const std::string& name, const Axes& axes, const Elements& values);

  [[nodiscard]] bool has(const std::string& name) const;
  [[nodiscard]] bool has_attribute(const std::string& object, const std::string& name) const;
  [[nodiscard]] std::string text_attribute(const std::string& object,
                                           const std::string& name) const;
  [[nodiscard]] Index integer_attribute(const std::string& object, const std::string& name) const;

  /// The names of all arrays.
  [[nodiscard]] std::vector<std::string> arrays() const;
  [[nodiscard]] std::vector<Index> shape(const std::string& name) const;
  /// The shape, which must have so many axes.
  [[nodiscard]] std::vector<Index> shape(const std::string& name, Index axes) const;
  /// The elements in one row.
  [[nodiscard]] Index row_size(const std::string& name) const;
  [[nodiscard]] bool is_text(const std::string& name) const;
  /// Without any space that was reserved beyond them.
  [[nodiscard]] Index used_bytes() const;
  /// Where in the file a declared array starts.
  [[nodiscard]] Index byte_offset(const std::string& name) const;

  /// Some rows, or all, converted to T.
  template <class T>
  [[nodiscard]] Buffer<T> read(const std::string& name, std::optional<Range> rows = {}) const {
    const Range wanted = rows_to_read(name, rows);
    Buffer<T> values(wanted.size() * row_size(name));
    read_numbers(name, wanted, element_of<T>(), values.data());
    return values;
  }
  [[nodiscard]] std::vector<std::string> read_text(const std::string& name,
                                                   std::optional<Range> rows = {}) const;

 private:
  template <class Result>
  Result check(Result result, const std::string& object) const;
  [[nodiscard]] Hdf5Handle own(std::int64_t id, const std::string& object) const;
  [[nodiscard]] Hdf5Handle open_array(const std::string& name) const;
  [[nodiscard]] Hdf5Handle open_attribute(const std::string& object, const std::string& name) const;
  void create_array(const std::string& name, const Axes& axes, Element type, bool grows);
  void write_attribute(const std::string& object, const std::string& name, Element type,
                       const void* value);
  [[nodiscard]] Range rows_to_read(const std::string& name, std::optional<Range> rows) const;
  void read_numbers(const std::string& name, Range rows, Element type, void* values) const;
  void read_rows(const std::string& name, Range rows, std::int64_t type, void* values) const;

  Path path_;
  bool reading_ = false;
  bool shared_ = false;
  Checksums* checksums_ = nullptr;
  std::int64_t id_ = -1;
};

}  // namespace gramtile
