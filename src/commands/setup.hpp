// How commands begin: they open their data, choose a kernel and claim their output, so that all
// three are refused before any long work. Everything is collective.
#pragma once

#include "commands/run.hpp"

namespace gramtile {

/// How to read a training set for this kernel expression.
ReadRequest training_request(DataOptions options, const std::optional<std::string>& kernel);

/// The kernel that an option names, or else the default one. Refuses one that the data cannot
/// serve.
Kernel chosen_kernel(Job& job, const std::optional<std::string>& expression, const Schema& schema);

/// How to read data that is compared, by `kernel`, with a training set that has these `contents`
/// and was read with these `settings`.
ReadRequest comparable_request(DataOptions options, const Kernel& kernel, const Contents& contents,
                               const ReaderOptions& settings);

/// The same for the DATA of `predict`, with what the model fixes.
ReadRequest prediction_request(const StoredModel& stored, const PredictOptions& options);

/// For the DATA2 of `--against`, which is read whole and need not have the rows' ids or targets.
ReadRequest columns_request(const DataOptions& rows, const Path& path,
                            const std::optional<std::string>& kernel);

/// For a command with one data set.
struct Setup {
  Setup(Run& run, const DataOptions& data, const std::optional<std::string>& expression,
        const OutputOptions& output, const std::string& kind, std::string settings);

  DataSource source;
  Kernel kernel;
  ResultFile file;
};

/// For a command that may take its columns from another data set. That is then the training set:
/// it fixes the vector's columns and the kernel's parameters.
class Comparison {
 public:
  struct Sides {
    Dataset rows;
    Targets targets;
    std::optional<Dataset> against;

    [[nodiscard]] const Dataset& columns() const { return against ? *against : rows; }
  };

  Comparison(Run& run, const DataOptions& data, const std::optional<Path>& against,
             const std::optional<std::string>& expression, const OutputOptions& output,
             const std::string& kind, std::string settings);

  [[nodiscard]] const Kernel& kernel() const { return kernel_; }
  ResultFile& file() { return file_; }
  Sides read();

 private:
  [[nodiscard]] std::vector<Path> inputs() const;

  Run& run_;
  DataSource training_;
  Kernel kernel_;
  std::optional<DataSource> rows_;  ///< Unless they are the training set.
  ResultFile file_;
};

}  // namespace gramtile
