#pragma once

#include <optional>
#include <string>

#include "commands/summary_builder.hpp"
#include "data/source.hpp"
#include "gram/feature_space.hpp"
#include "gramtile/commands/commands.hpp"
#include "parallel/grid.hpp"
#include "store/result_file.hpp"

namespace gramtile {

/// The steps that commands share. Each one also adds its part to the summary. All are collective.
class Run {
 public:
  /// Refuses options that are wrong for this number of ranks.
  Run(const Session& session, const RunOptions& options);

  Job& job() { return job_; }
  [[nodiscard]] const Communicator& comm() const { return job_.comm(); }
  SummaryBuilder& summary() { return summary_; }

  /// Says what was read, under `label`.
  void describe(std::string_view label, const Path& path, const Dataset& data);

  /// Maps the training set, and warns of samples in which the kernel sees nothing.
  FeatureSpace feature_space(Kernel kernel, const Dataset& data);
  /// The same for samples to compare with it.
  MappedSamples map(const FeatureSpace& space, const Dataset& data);

  /// The grid that the user asked for, or else this shape, with blocks up to `largest_block` that
  /// share a matrix of order n well.
  Grid grid(Index n, Index largest_block, std::optional<GridShape> shape = {});

  /// Adds times and memory, and returns the summary.
  Summary finish();
  /// The same, after storing the summary in `file` and committing it.
  Summary finish(ResultFile& file, const OutputOptions& output, const Kernel& kernel,
                 const std::string& data_fingerprint);

 private:
  void warn_of_featureless(const Dataset& data, const MappedSamples& mapped);

  Job job_;
  std::optional<GridShape> shape_;
  std::optional<Index> block_;
  SummaryBuilder summary_;
};

/// The kernel that an option names, or the default one.
Kernel chosen_kernel(const std::optional<std::string>& expression);

}  // namespace gramtile
