#pragma once

#include "data/dataset.hpp"
#include "data/readers/tu_files.hpp"
#include "parallel/job.hpp"

namespace gramtile {

/// Collective.
Dataset read_tu(Job& job, const TuFiles& files, const DataOptions& options, bool targets_required);

}  // namespace gramtile
