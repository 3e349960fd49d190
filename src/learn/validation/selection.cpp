#include "learn/validation/selection.hpp"

#include <cmath>

namespace gramtile {
namespace {

std::vector<double> row_means(const Table& table) {
  std::vector<double> means;
  for (Index i = 0; i < table.rows(); ++i) means.push_back(defined_mean(table.row(i)));
  return means;
}

double deviation(std::vector<double> values) {
  const double mean = defined_mean(values);
  for (double& value : values) value = std::pow(value - mean, 2);
  return std::sqrt(defined_mean(values));
}

}  // namespace

Spread spread_of(const Table& fold_metric, Index repeats) {
  const std::vector<double> folds = row_means(fold_metric);
  const std::vector<double> means =
      row_means({repeats, std::ssize(folds) / repeats, Buffer<double>(folds.begin(), folds.end())});
  return {defined_mean(means), deviation(means), deviation(folds)};
}

Selection::Selection(const Experiment& experiment)
    : experiment_(experiment),
      inner_best_(experiment.folds.inner_count > 0 ? experiment.folds.outer_count() : 0),
      outputs_(experiment.folds.repeats() * experiment.problem.size(),
               experiment.problem.wanted.columns()) {}

Index Selection::scored_folds() const {
  return experiment_.folds.pooled ? 1 : experiment_.folds.count;
}

Table Selection::fold_metric(const Table& outputs, const std::string& name) const {
  const Folds& folds = experiment_.folds;
  const Index n = experiment_.problem.size();
  Table values(folds.repeats() * scored_folds(), experiment_.problem.targets.count());
  for (Index k = 0; k < values.rows(); ++k) {
    const std::vector<Index> rows = folds.pooled ? indices({0, n}) : folds.split(k).held;
    std::vector<Index> places = rows;
    for (Index& place : places) place += k / scored_folds() * n;
    std::ranges::copy(experiment_.scores(rows, outputs.pick_rows(places), name),
                      values.row(k).begin());
  }
  return values;
}

bool Selection::challenge(Leader& leader, double score) const {
  constexpr double kTie = 1e-9;
  const double gain =
      is_error_metric(experiment_.metric) ? leader.score - score : score - leader.score;
  const bool wins =
      leader.candidate < 0 || gain > kTie || (std::isnan(leader.score) && !std::isnan(score));
  if (wins) leader = {candidate_, score};
  return wins;
}

void Selection::add(const Trials& trials) {
  const Folds& folds = experiment_.folds;
  for (Index k = 0; k < std::ssize(experiment_.regularisers); ++k, ++candidate_) {
    const Table outputs = trials.outputs(k);
    const Table metric = fold_metric(outputs, experiment_.metric);
    std::ranges::copy(row_means(metric), std::back_inserter(scores_));
    if (challenge(best_, spread_of(metric, folds.repeats()).mean) && inner_best_.empty())
      outputs_ = outputs;
    for (Index outer = 0; outer < std::ssize(inner_best_); ++outer) {
      if (!challenge(inner_best_[outer], trials.inner_score(k, outer))) continue;
      std::vector<Index> places = folds.split(outer).held;
      for (Index& place : places) place += outer / folds.count * experiment_.problem.size();
      outputs_.place_rows(places, outputs.pick_rows(places));
    }
  }
}

std::vector<Index> Selection::chosen() const {
  std::vector<Index> candidates(experiment_.folds.outer_count(), best_.candidate);
  std::ranges::transform(inner_best_, candidates.begin(), &Leader::candidate);
  return candidates;
}

}  // namespace gramtile
