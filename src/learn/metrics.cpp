#include "learn/metrics.hpp"

#include <cmath>
#include <map>

#include "core/text.hpp"

namespace gramtile {

Metrics regression_metrics(std::span<const double> truth, std::span<const double> predicted) {
  if (truth.empty()) return {};
  const auto n = static_cast<double>(truth.size());
  const double mean = std::reduce(truth.begin(), truth.end()) / n;
  double squared = 0;
  double absolute = 0;
  double spread = 0;
  for (std::size_t i = 0; i < truth.size(); ++i) {
    squared += std::pow(truth[i] - predicted[i], 2);
    absolute += std::abs(truth[i] - predicted[i]);
    spread += std::pow(truth[i] - mean, 2);
  }
  Metrics metrics{{"rmse", std::sqrt(squared / n)}, {"mae", absolute / n}};
  if (std::ranges::min(truth) < std::ranges::max(truth))
    metrics.emplace_back("r2", 1 - squared / spread);
  return metrics;
}

Metrics class_metrics(std::span<const Index> truth, std::span<const Index> predicted) {
  if (truth.empty()) return {};
  struct Tally {
    double right = 0;
    double all = 0;
  };
  std::map<Index, Tally> by_class;
  for (std::size_t i = 0; i < truth.size(); ++i) {
    Tally& tally = by_class[truth[i]];
    tally.right += truth[i] == predicted[i] ? 1 : 0;
    tally.all += 1;
  }
  double right = 0;
  double recalls = 0;
  for (const auto& [name, tally] : by_class) {
    right += tally.right;
    recalls += tally.right / tally.all;
  }
  return {{"accuracy", right / static_cast<double>(truth.size())},
          {"balanced_accuracy", recalls / static_cast<double>(by_class.size())}};
}

Metrics ranking_metrics(const std::vector<bool>& positive, std::span<const double> scores) {
  std::vector<Index> order = indices({0, std::ssize(scores)});
  std::ranges::sort(order, std::greater(), [&](Index i) { return scores[i]; });
  double positives = 0;
  double negatives = 0;
  double area = 0;
  double precisions = 0;
  // Samples with equal scores pass the threshold together.
  for (std::size_t k = 0; k < order.size();) {
    const double positives_before = positives;
    const double negatives_before = negatives;
    const double threshold = scores[order[k]];
    do {
      (positive[order[k]] ? positives : negatives) += 1;
    } while (++k < order.size() && scores[order[k]] == threshold);
    area += (negatives - negatives_before) * (positives + positives_before) / 2;
    precisions += (positives - positives_before) * positives / (positives + negatives);
  }
  if (positives == 0 || negatives == 0) return {};
  return {{"roc_auc", area / (positives * negatives)},
          {"average_precision", precisions / positives}};
}

std::vector<std::string> metric_names(const Model& model) {
  if (model.kind == Model::Kind::regression) return {"rmse", "mae", "r2"};
  std::vector<std::string> names{"accuracy", "balanced_accuracy"};
  const auto is_alone = [&](const Output& output) {
    return model.outputs_of(output.target).size() == 1;
  };
  if (std::ranges::any_of(model.outputs, is_alone))
    names.insert(names.end(), {"roc_auc", "average_precision"});
  return names;
}

bool is_error_metric(const std::string& name) { return name == "rmse" || name == "mae"; }

double defined_mean(std::span<const double> values) {
  double sum = 0;
  double count = 0;
  for (const double value : values) {
    if (!std::isfinite(value)) continue;
    sum += value;
    count += 1;
  }
  return count > 0 ? sum / count : NAN;
}

void Scorer::add(const Targets& targets, const Table& outputs) {
  std::vector<Index> class_positions;
  for (const std::string& name : targets.classes) {
    class_positions.push_back(find_class(classes_, name).value_or(std::ssize(classes_)));
    if (class_positions.back() == std::ssize(classes_)) classes_.push_back(name);
  }
  for (Index column = 0; column < targets.count(); ++column) {
    const auto& names = model_.target_names;
    const Index target =
        std::ranges::find(names, lower_case(targets.names[column]), lower_case) - names.begin();
    if (target == std::ssize(names)) continue;
    Seen& seen = seen_[target];
    const Index output = model_.outputs_of(target).begin;
    for (Index i = 0; i < outputs.rows(); ++i) {
      const double value = targets.values(i, column);
      if (std::isnan(value) || std::isnan(outputs(i, output))) continue;
      seen.outputs.push_back(outputs(i, output));
      if (model_.kind == Model::Kind::regression) {
        seen.values.push_back(value);
      } else {
        seen.classes.push_back(class_positions[static_cast<Index>(value)]);
        seen.chosen.push_back(model_.choose_class(outputs.row(i), target));
      }
    }
  }
}

Metrics Scorer::metrics_of(Index target) const {
  const Seen& seen = seen_[target];
  if (model_.kind == Model::Kind::regression) return regression_metrics(seen.values, seen.outputs);
  Metrics metrics = class_metrics(seen.classes, seen.chosen);
  if (model_.outputs_of(target).size() > 1) return metrics;

  const Output& output = model_.outputs[model_.outputs_of(target).begin];
  std::vector<bool> positive;
  for (const Index position : seen.classes) positive.push_back(position == output.positive);
  std::ranges::copy(ranking_metrics(positive, seen.outputs), std::back_inserter(metrics));
  return metrics;
}

Metrics Scorer::metrics() const {
  Metrics means;
  std::map<std::string, double> counts;
  for (Index target = 0; target < std::ssize(seen_); ++target) {
    for (const auto& [name, value] : metrics_of(target)) {
      if (counts[name]++ == 0) means.emplace_back(name, 0);
      std::ranges::find(means, name, &Metrics::value_type::first)->second += value;
    }
  }
  for (auto& [name, value] : means) value /= counts[name];
  return means;
}

}  // namespace gramtile
