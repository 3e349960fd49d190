// What `fit` and `cv` share.
#pragma once

#include "commands/steps/run.hpp"
#include "learn/fit.hpp"
#include "learn/metrics.hpp"

namespace gramtile {

/// Reads the samples that have a target, and their targets. Collective.
std::pair<Dataset, Targets> read_labelled(Run& run, DataSource& source);

/// Poses the problem, says what it is, and warns of a target that never varies.
Problem describe_problem(Run& run, const Targets& targets, const LearnerOptions& options);

/// `alpha`, `C` or `lambda`, and its value.
std::pair<std::string, double> named_regulariser(const LearnerOptions& options);
void describe_fit(SummaryBuilder& summary, const Problem& problem, std::span<const Index> rows,
                  const LearnerOptions& options, const Fit& fit);
void describe_metrics(SummaryBuilder& summary, const std::string& label, const Metrics& metrics);

}  // namespace gramtile
