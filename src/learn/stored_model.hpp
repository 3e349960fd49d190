#pragma once

#include "data/dataset.hpp"
#include "gram/feature_space.hpp"
#include "learn/model.hpp"
#include "store/result_file.hpp"

namespace gramtile {

/// All that `predict` needs.
struct StoredModel {
  Model model;
  Kernel kernel;
  Samples training;
  ReaderOptions reader;
  FittedTables fitted;
  std::vector<std::string> ids;  ///< Of all training samples.
};

/// Collective.
void write_model(ResultFile& file, const Model& model, const FeatureSpace& space,
                 const Dataset& training, const ReaderOptions& reader);

/// About the size of a stored model. Collective.
Index model_bytes(const Communicator& comm, const Dataset& data, Index outputs);

/// A stored model without its coefficients.
Model read_outputs(const Hdf5File& file);

/// Reads a `model`, `cv` or `pca` result, each rank its share of the training set. Collective.
StoredModel read_model(const Communicator& comm, const Path& path);

}  // namespace gramtile
