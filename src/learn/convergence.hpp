#pragma once

#include <string>

#include "linalg/iteration.hpp"
#include "parallel/job.hpp"

namespace gramtile {

struct Goal {
  std::string solver;
  double tolerance;
  Index max_passes;
  std::string remedy;  ///< What would make it quicker.
};

/// Steps `iteration` until it has finished, and fails if that takes too many passes. Collective.
void converge(Iteration& iteration, const Goal& goal);

/// The same over the job's ranks, with progress, and saved in the checkpoint under `name`. Returns
/// the passes that it took from there.
double converge(Job& job, const std::string& name, Iteration& iteration, const Goal& goal);

}  // namespace gramtile
