// Predictions as they are stored, one batch of samples at a time.
#pragma once

#include <string>
#include <vector>

#include "learn/model.hpp"
#include "store/hdf5_file.hpp"

namespace gramtile {

struct Predictions {
  std::vector<std::string> ids;
  Table outputs;                               ///< NaN in the rows of invalid samples.
  std::vector<std::vector<std::string>> kept;  ///< Column by column.
};

/// Writes the names of the columns that `append_predictions` fills.
void start_predictions(Hdf5File& file, const Model& model, std::span<const std::string> kept);
void append_predictions(Hdf5File& file, const Model& model, const Predictions& batch);

std::string csv_header(const Model& model, std::span<const std::string> kept);
std::string csv_rows(const Model& model, const Predictions& batch);

}  // namespace gramtile
