#pragma once

#include <filesystem>
#include <span>
#include <string_view>

#include "core/index.hpp"

namespace gramtile {

using Path = std::filesystem::path;

/// An open file. Every error names the path and the system's reason.
class File {
 public:
  enum class Mode {
    read,    ///< A file that cannot be opened is bad input.
    write,   ///< An existing file.
    create,  ///< Made if absent, and kept as it is otherwise.
  };

  File(Path path, Mode mode);
  ~File();
  File(const File&) = delete;
  File& operator=(const File&) = delete;

  [[nodiscard]] Index size() const;
  /// Fills all of `bytes`.
  void read(Index offset, std::span<char> bytes) const;
  void write(Index offset, std::string_view bytes) const;
  void truncate(Index bytes = 0) const;

  /// Claims disk space for the first `bytes`, so that a full disk shows before the work.
  void reserve(Index bytes) const;
  /// False if another process holds the lock. It goes with the process, so a kill leaves none.
  [[nodiscard]] bool try_lock() const;

  /// False on a file system where `try_lock` succeeds without a lock.
  [[nodiscard]] bool has_locks() const;

  /// Starts writing these bytes to disk, and does not wait.
  void start_flush(Range bytes) const;
  /// Waits for these bytes to reach the disk, and drops them from the page cache.
  void finish_flush(Range bytes) const;
  void sync() const;

 private:
  [[noreturn]] void fail_to(std::string_view action) const;

  Path path_;
  int descriptor_;
};

}  // namespace gramtile
