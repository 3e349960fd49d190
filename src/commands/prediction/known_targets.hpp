#pragma once

#include "core/errors.hpp"
#include "core/text.hpp"
#include "data/targets.hpp"
#include "learn/metrics.hpp"
#include "parallel/job.hpp"

namespace gramtile {

/// The targets that DATA has, to score the model by. Those that the user did not ask for never stop
/// a prediction; they only lose their metrics.
class KnownTargets {
 public:
  KnownTargets(const Model& model, bool renamed)
      : model_(model), renamed_(renamed), scorer_(model) {}

  /// Collective.
  void start_batch(Job& job, const Dataset& data) {
    batch_ = {.values = Table(data.size(), 0)};
    try {
      if (scoring_) batch_ = resolve_targets(job.comm(), data, model_.task());
    } catch (const Error& error) {
      if (renamed_) throw;
      job.warn(fmt::format("there are no metrics, because {}", error.what()));
      scoring_ = false;
    }
    if (!renamed_ || model_.target_names.empty()) return;
    if (batch_.names.size() != model_.target_names.size()) {
      refuse("--target names {}, but the model has {}", counted(batch_.count(), "column"),
             counted(std::ssize(model_.target_names), "target"));
    }
    batch_.names = model_.target_names;
  }

  void score(std::span<const Index> rows, const Table& outputs) {
    scorer_.add(batch_.pick_rows(rows), outputs);
  }
  [[nodiscard]] Metrics metrics() const { return scoring_ ? scorer_.metrics() : Metrics(); }

 private:
  const Model& model_;
  bool renamed_;
  bool scoring_ = true;
  Scorer scorer_;
  Targets batch_;
};

}  // namespace gramtile
