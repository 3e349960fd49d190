#pragma once

// What `cv` found, in its summary and in its result. Everything is collective.

#include "commands/validation/search.hpp"
#include "kernels/candidates.hpp"

namespace gramtile {

struct TestSet {
  Dataset data;
  Targets targets;
};

/// Warns if the best `candidate`, whose `kernel` is spelled out, is at the edge of a list.
void describe_best(Run& run, const Experiment& experiment, const Search& search,
                   const KernelCandidate& candidate, const std::string& kernel);

/// With `reported`, these are the summary's metrics.
void write_fold_metrics(Run& run, ResultFile& file, const Experiment& experiment,
                        const Selection& selection, bool reported);

void write_search(ResultFile& file, const Experiment& experiment, const Search& search,
                  const std::vector<std::string>& ids);

/// Scores `model` on the test set.
void write_test(Run& run, ResultFile& file, const Grid& grid, const FeatureSpace& space,
                const Model& model, const TestSet& test);

}  // namespace gramtile
