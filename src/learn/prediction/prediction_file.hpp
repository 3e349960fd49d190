// Predictions as they are stored, one batch of samples at a time.
#pragma once

#include <string>
#include <vector>

#include "learn/model.hpp"
#include "store/hdf5_file.hpp"

namespace gramtile {

/// What was not asked for has no columns. The rows of invalid samples are NaN, or empty.
struct Predictions {
  std::vector<std::string> ids;
  Table outputs;
  std::vector<std::string> kept_names;
  std::vector<std::vector<std::string>> kept;  ///< Column by column.
  Table deviations;
  Table neighbour_distances;
  std::vector<std::string> neighbour_ids;  ///< Row by row.
  std::optional<Ragged<double>> shares;    ///< For each sample, its vertices × outputs.
  Table input;
  Table denoised;
};

void append_predictions(Hdf5File& file, const Model& model, const Predictions& batch);

/// With `header`, the names of the columns come first.
std::string csv_rows(const Model& model, const Predictions& batch, bool header);

}  // namespace gramtile
