// From the options of `cv` to its test set and its folds.
#pragma once

#include "commands/steps/run.hpp"
#include "learn/validation/folds.hpp"

namespace gramtile {

class Splitting {
 public:
  /// Collective.
  Splitting(const Communicator& comm, const CvOptions& options);

  /// Asks for the columns that it needs.
  void extend(ReadRequest& request) const;
  /// The files that it reads besides DATA.
  [[nodiscard]] std::vector<Path> files() const;

  /// Rising positions in the data. A sample that an official split does not list is in neither.
  struct Parts {
    std::vector<Index> kept;
    std::vector<Index> test;
  };

  /// Collective.
  Parts set_aside(const DataSource& source, const Dataset& data, const Problem& problem);
  /// For the `problem` of the samples that were kept. Says how they were made.
  [[nodiscard]] Folds folds(Run& run, const Problem& problem) const;

 private:
  [[nodiscard]] std::vector<std::string> cells(const Dataset& data, const std::string& name) const;
  [[nodiscard]] std::vector<Index> groups_of(const DataSource& source, const Dataset& data) const;
  [[nodiscard]] std::vector<Index> official_parts(const DataSource& source,
                                                  const Dataset& data) const;
  [[nodiscard]] std::vector<Index> given_folds(const DataSource& source, const Dataset& data) const;
  void require_enough_samples(Job& job, const Problem& problem, const Folds& folds) const;

  Communicator comm_;
  const CvOptions& options_;
  const ValidationOptions& how_;
  std::vector<InputFile> lists_;  ///< Of `train`, `valid` and `test`, if `--split` is a folder.
  std::vector<Index> groups_;     ///< Of the samples that were kept.
  std::vector<Index> given_;      ///< Their folds, if the user gave them.
};

}  // namespace gramtile
