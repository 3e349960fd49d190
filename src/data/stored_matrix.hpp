#pragma once

#include <memory>
#include <mutex>
#include <string>

#include "linalg/dense.hpp"
#include "store/hdf5_file.hpp"

namespace gramtile {

/// Precomputed kernel values, which stay in their file until a tile needs them.
class StoredMatrix {
 public:
  StoredMatrix(std::shared_ptr<const Hdf5File> file, std::string array, bool has_diagonal)
      : file_(std::move(file)), array_(std::move(array)), has_diagonal_(has_diagonal) {}

  /// Whether each row's own k(x,x) is known. Another program's values for new samples lack it.
  [[nodiscard]] bool has_diagonal() const { return has_diagonal_; }

  /// Fills `tile` with the entries in these rows and columns. Several threads may call it.
  void read(std::span<const Index> rows, std::span<const Index> columns, const Tile& tile) const {
    const std::scoped_lock lock(mutex_);
    const Index width = file_->row_size(array_);
    for (Index first = 0, last = 1; first < tile.rows; first = last++) {
      while (last < tile.rows && rows[last] == rows[last - 1] + 1) ++last;
      const auto run = file_->read<double>(array_, Range{rows[first], rows[last - 1] + 1});
      for (Index r = first; r < last; ++r) {
        for (Index j = 0; j < tile.columns; ++j)
          tile.row(r)[j] = run.at((r - first) * width + columns[j]);
      }
    }
  }

 private:
  std::shared_ptr<const Hdf5File> file_;
  std::string array_;
  bool has_diagonal_;
  mutable std::mutex mutex_;
};

}  // namespace gramtile
