#pragma once

#include "commands/steps/run.hpp"
#include "gram/multiply.hpp"
#include "learn/prediction/explanation.hpp"
#include "learn/prediction/prediction_file.hpp"
#include "learn/prediction/preimage.hpp"
#include "learn/prediction/uncertainty.hpp"
#include "learn/stored_model.hpp"
#include "store/row_spool.hpp"

namespace gramtile {

/// What to work out for a sample besides its outputs.
struct Details {
  bool deviations = false;
  Index neighbours = 0;
  bool shares = false;
  bool denoised = false;
};

/// Refuses details that this model cannot give.
void require_details(const StoredModel& stored, const Details& details);

/// Applies a model to batch after batch. Everything is collective.
class Predictor {
 public:
  /// Takes the positions of some samples in their batch, and what was found for them.
  using Consumer = std::function<void(std::span<const Index>, const Predictions&)>;

  /// `stored` must outlive it.
  Predictor(Run& run, const StoredModel& stored, Details details);

  /// Goes a piece at a time. It adds the samples for which the kernel has no value to the invalid
  /// ones of `data`, or refuses them.
  void predict(Dataset& data, bool skip_invalid, bool in_detail, const Consumer& consume);

  /// Says what there is to say of all batches together.
  void finish();

 private:
  [[nodiscard]] Index number_count(bool in_detail) const;
  Table compute(const MappedSamples& mapped, std::span<const Index> rows, bool in_detail);
  void add_details(const Table& numbers, const Dataset& data, const MappedSamples& mapped,
                   std::span<const Index> rows, Predictions& piece);
  void note_labels(const Samples& samples);

  Run& run_;
  const StoredModel& stored_;
  Details details_;
  FeatureSpace space_;
  Grid grid_;
  Multiplier multiplier_;
  std::optional<Uncertainty> uncertainty_;
  std::optional<Explainer> explainer_;
  std::optional<Preimages> preimages_;
  RowSpool spool_;
  Index least_pace_;
  Index pace_;  ///< The rows in a piece.
  std::vector<Label> known_labels_;
  bool any_label_ = false;
  bool any_known_label_ = false;
};

}  // namespace gramtile
