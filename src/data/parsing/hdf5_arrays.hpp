// What the readers of HDF5 files share.
#pragma once

#include <memory>

#include "data/parsing/reader.hpp"
#include "store/hdf5_file.hpp"

namespace gramtile {

/// Gives out the rows of a file batch by batch.
class Hdf5Reader : public Reader {
 public:
  std::optional<Dataset> next(Job& job, std::span<const WantedColumn> wanted, Index most) final;

  [[nodiscard]] double fraction_read() const final {
    return static_cast<double>(given_) / static_cast<double>(size());
  }

 private:
  [[nodiscard]] virtual Index size() const = 0;
  /// Collective.
  virtual void read(const Communicator& comm, Range rows, std::span<const WantedColumn> wanted,
                    Dataset& data) const = 0;

  Index given_ = 0;
};

/// The columns of another program's matrix: the vectors beside it, and the arrays that the user
/// names.
class ArrayColumns {
 public:
  /// Adds them to `schema`. `file` must outlive this object.
  ArrayColumns(const Hdf5File& file, const std::string& matrix, const ReadRequest& request,
               Schema& schema);

  [[nodiscard]] Texts cells(Index position, Range rows) const;

 private:
  const Hdf5File& file_;
  std::vector<std::pair<std::string, Index>>
      places_;  ///< Each column's array, and its place there.
};

/// A `gram` result, or with `input.array` another program's matrix, as a precomputed kernel.
/// Collective.
std::unique_ptr<Reader> open_precomputed(Job& job, std::shared_ptr<const Hdf5File> file,
                                         const Input& input, const ReadRequest& request);

}  // namespace gramtile
