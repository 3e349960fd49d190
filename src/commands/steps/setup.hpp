// How commands begin: they open their data, choose a kernel and claim their output, so that all
// three are refused before any long work. Everything is collective.
#pragma once

#include "commands/steps/run.hpp"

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

/// The data of a command, opened, and its kernel. With `against`, that is the training set: it
/// fixes the vector's columns and the kernel's parameters.
class Inputs {
 public:
  Inputs(Run& run, const DataOptions& data, const std::optional<Path>& against,
         const std::optional<std::string>& expression);

  [[nodiscard]] const Kernel& kernel() const { return kernel_; }
  DataSource& training() { return training_; }
  DataSource& rows() { return rows_ ? *rows_ : training_; }

  /// Claims an output that replaces none of them.
  ResultFile output(const OutputOptions& options, const std::string& kind, std::string settings);

  /// The rows and the columns of a matrix.
  struct Sides {
    Dataset rows;
    Targets targets;
    std::optional<Dataset> against;

    [[nodiscard]] const Dataset& columns() const { return against ? *against : rows; }
  };
  Sides read();

 private:
  Run& run_;
  DataSource training_;
  Kernel kernel_;
  std::optional<DataSource> rows_;  ///< Unless they are the training set.
};

}  // namespace gramtile
