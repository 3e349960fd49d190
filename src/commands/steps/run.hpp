#pragma once

#include <optional>
#include <string>

#include "commands/steps/layout.hpp"
#include "commands/steps/summary_builder.hpp"
#include "data/source.hpp"
#include "data/targets.hpp"
#include "gram/feature_space.hpp"
#include "gramtile/commands/commands.hpp"
#include "learn/stored_model.hpp"
#include "parallel/grid.hpp"
#include "store/result_file.hpp"

namespace gramtile {

/// Totals over a data set, or over its batches.
struct Tally {
  Contents contents;
  Index samples = 0;
  Index vertices = 0;
  Index edges = 0;
  Skipped skipped;

  /// Collective.
  void add(const Communicator& comm, const Dataset& data);
};

/// The steps that commands share. Each one also adds its part to the summary. All are collective.
class Run {
 public:
  /// Refuses options that are wrong for this number of ranks.
  Run(const Session& session, const RunOptions& options);

  Job& job() { return job_; }
  [[nodiscard]] const Communicator& comm() const { return job_.comm(); }
  SummaryBuilder& summary() { return summary_; }

  /// An output that has this job's checkpoint beside it.
  OutputRequest output(const OutputOptions& options, std::vector<Path> inputs,
                       std::string settings);

  /// Reads the result of `fit`, `cv` or `pca`, and describes it.
  StoredModel read_model(const Path& path);
  /// Reads a whole data set, and describes it.
  Dataset read(DataSource& source, std::string_view label = "data");
  /// Says what was read, under `label`.
  void describe(std::string_view label, const Path& path, const Tally& tally,
                std::vector<std::string> notes);
  /// The targets of data that is not being learned from. One that was only guessed is dropped if it
  /// cannot be read, and does not stop the job.
  Targets incidental_targets(const DataSource& source, Dataset& data);

  /// Maps the training set, and warns of samples in which the kernel sees nothing.
  FeatureSpace feature_space(const Kernel& kernel, const Dataset& data);
  /// The same for samples to compare with it.
  MappedSamples map(const FeatureSpace& space, const Dataset& data);

  /// The grid that the user asked for, or else this shape, with blocks up to `largest_block` that
  /// share a matrix of order n well.
  Grid grid(Index n, Index largest_block, std::optional<GridShape> shape = {});

  /// Adds times and memory, and returns the summary.
  Summary finish();
  /// The same, after storing the summary in `file` and committing it.
  Summary finish(ResultFile& file, const OutputOptions& output, const std::string& kernel,
                 const std::string& data_fingerprint);

 private:
  bool warn_of_featureless(const Dataset& data, const MappedSamples& mapped);

  Job job_;
  std::optional<GridShape> shape_;
  std::optional<Index> block_;
  SummaryBuilder summary_;
  std::vector<std::string> skipped_ids_;
  bool warned_of_batch_ = false;
};

/// Runs a command that may save checkpoints, and sees that a refusal leaves none behind.
Summary carry_out(const Session& session, const RunOptions& options,
                  const std::function<Summary(Run&)>& command);

}  // namespace gramtile
