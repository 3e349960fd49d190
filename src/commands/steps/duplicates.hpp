#pragma once

#include "commands/steps/run.hpp"

namespace gramtile {

/// Adds to the summary the groups of graphs that colour refinement cannot tell apart, and says
/// which of them disagree on their targets. Collective.
void describe_duplicates(Run& run, const Dataset& data, const Targets& targets);

}  // namespace gramtile
