// What each command takes. The fields mirror the program's flags, and have the same defaults.
// New fields go at the end of a struct, so that programs which initialise it in order keep working.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "gramtile/data/options.hpp"
#include "gramtile/learn/options.hpp"

namespace gramtile {

/// How the ranks share the work. What is left out is chosen to be fast.
struct RunOptions {
  std::optional<std::string> grid;  ///< `PxQ`
  std::optional<std::int64_t> block_size;
  std::optional<int> threads;
  std::optional<std::int64_t> memory_bytes;  ///< For each rank.
  double checkpoint_seconds = 300;
};

struct OutputOptions {
  std::filesystem::path path;
  bool force = false;   ///< Replace `path` if it exists.
  std::string command;  ///< Stored in the result, to say how it was made.
};

enum class Precision { float64, float32 };

struct GramOptions {
  DataOptions data;
  std::optional<std::filesystem::path> against;
  std::optional<std::string> kernel;
  Precision dtype = Precision::float64;
  OutputOptions output;
  RunOptions run;
  bool distance = false;  ///< Write distances in feature space.
};

struct FeaturesOptions {
  DataOptions data;
  std::optional<std::filesystem::path> against;
  std::optional<std::string> kernel;
  OutputOptions output;
  RunOptions run;
};

struct FitOptions {
  DataOptions data;
  std::optional<std::string> kernel;
  LearnerOptions learner;
  OutputOptions output;
  RunOptions run;
};

struct PredictOptions {
  std::filesystem::path model;
  /// Its labels are chosen as the model's were, and so are the columns that it does not name.
  DataOptions data;
  OutputOptions output;
  RunOptions run;
  std::vector<std::string> keep_columns;
  bool deviations = false;  ///< `--std`
  std::optional<std::int64_t> neighbours;
  bool explain = false;
  std::optional<std::int64_t> top;
  std::optional<std::int64_t> bottom;
};

struct CvOptions {
  DataOptions data;
  std::optional<std::string> kernel;  ///< It may have lists, such as `h=1..5`.
  LearnerOptions learner;
  ValidationOptions validation;
  OutputOptions output;
  RunOptions run;
};

struct DenoiseOptions {
  std::filesystem::path pca;
  DataOptions data;
  OutputOptions output;
  RunOptions run;
};

struct PcaOptions {
  DataOptions data;
  std::optional<std::string> kernel;
  ComponentOptions components;
  OutputOptions output;
  RunOptions run;
};

struct ConvertOptions {
  DataOptions data;
  OutputOptions output;  ///< An HDF5 file if it ends in `.h5` or `.hdf5`, else a TUDataset folder.
  RunOptions run;
};

struct GenerateOptions {
  std::string kind = "molecules";
  std::int64_t count = 1000;
  std::uint64_t seed = 0;
  OutputOptions output;
};

struct InfoOptions {
  DataOptions data;  ///< Its path may also name a result.
  RunOptions run;
  bool duplicates = false;
};

struct VerifyOptions {
  std::filesystem::path path;
  std::optional<DataOptions> data;  ///< What the result was made from, to compare it with.
  std::optional<std::filesystem::path> against;
  RunOptions run;
};

struct PlanOptions {
  /// Its `output.command` is the line that `sbatch` runs, from the name of the command on.
  std::variant<GramOptions, FitOptions, PredictOptions, PcaOptions, CvOptions> job;
  std::optional<std::int64_t> count;  ///< Pretend that the data has so many samples.
  std::optional<std::int64_t> ranks;
  std::optional<std::int64_t> ranks_per_node;
  std::optional<std::int64_t> memory_per_node;
  std::optional<std::filesystem::path> sbatch;
};

struct ReportOptions {
  std::filesystem::path path;
  OutputOptions output;  ///< Without a path, the result's with the ending `.html`.
};

}  // namespace gramtile
