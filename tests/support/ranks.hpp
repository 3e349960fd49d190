// Suites whose names start with `Distributed` also run on six ranks, where one launch covers every
// grid. They use EXPECT, never ASSERT: a rank that left early would leave the others waiting.
#pragma once

#include <functional>
#include <string>

#include "core/file.hpp"
#include "gramtile/core/error.hpp"
#include "parallel/grid.hpp"
#include "parallel/job.hpp"

namespace gramtile {

Communicator world();

/// Calls `test` on the first 1, 2, 3, 4 and 6 ranks, as far as there are so many.
void for_each_rank_count(const std::function<void(Job&)>& test);

/// Calls `test` on square and oblong grids of those ranks.
void for_each_grid(Index block, const std::function<void(Job&, const Grid&)>& test);

/// A folder that all ranks of `comm` see, removed with this object.
class TemporaryFolder {
 public:
  explicit TemporaryFolder(Communicator comm);
  ~TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;

  Path operator/(const std::string& name) const { return Path(path_) / name; }

 private:
  Communicator comm_;
  std::string path_;
};

/// The message of the refusal that `work` throws, or else a note that there was none.
std::string refusal_of(const std::function<void()>& work);

}  // namespace gramtile
