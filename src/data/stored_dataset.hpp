// The `dataset` result that `convert` writes.
#pragma once

#include <string>
#include <vector>

#include "data/dataset.hpp"
#include "data/stored_samples.hpp"

namespace gramtile {

/// Collective.
void write_dataset(ResultFile& file, const Dataset& data, const ReaderOptions& reader);

/// Such a result, in a file that outlives this object.
class StoredDataset {
 public:
  explicit StoredDataset(const Hdf5File& file) : file_(file), samples_(file, "/samples") {}

  [[nodiscard]] const StoredSamples& samples() const { return samples_; }
  /// Without cells.
  [[nodiscard]] std::vector<Column> columns() const;
  [[nodiscard]] std::vector<std::string> target_names() const;
  [[nodiscard]] LabelTable labels() const;

  [[nodiscard]] Texts ids(Range rows) const;
  [[nodiscard]] Texts cells(Index column, Range rows) const;

 private:
  const Hdf5File& file_;
  StoredSamples samples_;
};

}  // namespace gramtile
