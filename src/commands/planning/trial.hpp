#pragma once

#include "commands/planning/forecast.hpp"

namespace gramtile {

/// Reads the data of the job that `options` plans, and times some of its work. Collective.
Workload try_out(Run& run, const PlanOptions& options);

}  // namespace gramtile
