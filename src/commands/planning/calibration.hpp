#pragma once

#include "commands/steps/run.hpp"
#include "learn/footprint.hpp"

namespace gramtile {

/// What a short trial on the user's data shows. Times are in seconds of one core, and bytes are
/// over all ranks unless they say otherwise.
struct Calibration {
  Index samples = 0;
  Index outputs = 1;
  Index file_bytes = 0;       ///< Of a model.
  double idle_bytes = 0;      ///< Of each rank, before it reads anything.
  double held_bytes = 0;      ///< The samples and their features,
  double peak_bytes = 0;      ///< and the most while they are made.
  double setup_seconds = 0;   ///< Reading, features and indexes.
  double entry_seconds = 0;   ///< One kernel value.
  double sparse_seconds = 0;  ///< One product with the feature matrix, if there is one.
  double flop_seconds = 0;
  bool costly = false;
  Footprint footprint;  ///< As if on one rank.

  /// The same for `count` samples like these.
  [[nodiscard]] Calibration scaled_to(Index count) const;
};

/// `idle_bytes` is what this rank held before it read `data`. Collective.
Calibration calibrate(Run& run, const FeatureSpace& space, const Dataset& data, double idle_bytes);

/// Bytes a second, from writing a file of at most `bytes` in the folder of `output`. Collective.
double disk_rate(Run& run, const Path& output, double bytes);

}  // namespace gramtile
