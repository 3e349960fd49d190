#pragma once

#include <vector>

#include "core/file.hpp"
#include "data/dataset.hpp"
#include "data/readers/tu_files.hpp"
#include "parallel/job.hpp"

namespace gramtile {

/// A data set whose files have been found, but not yet read.
class DataSource {
 public:
  /// Collective.
  DataSource(const Communicator& comm, DataOptions options);

  [[nodiscard]] std::vector<Path> files() const { return files_.all(); }

  /// Leaves each rank with its share. Targets that `options` names and the data lacks are refused
  /// if `targets_required`, and left out otherwise. Collective.
  Dataset read(Job& job, bool targets_required = true) const;

 private:
  DataOptions options_;
  TuFiles files_;
};

}  // namespace gramtile
