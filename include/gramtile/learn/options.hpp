#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace gramtile {

struct LearnerOptions {
  std::string name = "ridge";  ///< Or `svm` or `logistic`.
  std::string solver = "auto";
  std::optional<double> alpha;  ///< 1 if neither this nor `lambda` is given.
  /// With n samples in the fit, it means an alpha of lambda·n, or a C of 1/(2·lambda·n).
  std::optional<double> lambda;
  bool intercept = true;
  bool balance_classes = false;
  std::optional<std::string> positive_class;
  std::optional<double> cost;  ///< The C of `svm` and `logistic`; 1 by default.
  std::optional<double> tolerance;
  std::optional<std::int64_t> max_iterations;  ///< Passes over the matrix, for each system.
};

struct ComponentOptions {
  std::optional<std::int64_t> count;  ///< 10, or as many as the data has if that is fewer.
  bool all = false;                   ///< Every component with any variance, instead of `count`.
  std::string solver = "auto";
  std::optional<double> tolerance;
  std::optional<std::int64_t> max_iterations;
};

/// The regularisers that `cv` tries, and how it splits the samples.
struct ValidationOptions {
  std::vector<double> alphas;
  std::vector<double> costs;
  std::vector<double> lambdas;
  std::optional<std::int64_t> folds;  ///< 10
  bool leave_one_out = false;
  std::optional<std::string> fold_column;
  std::optional<std::filesystem::path> fold_file;
  std::int64_t repeats = 1;
  std::optional<std::int64_t> nested;
  std::optional<std::filesystem::path> test_data;
  std::optional<double> test_fraction;
  std::optional<std::string> split;     ///< A column, or a folder of index lists.
  std::optional<std::string> group_by;  ///< `scaffold`, or a column.
  std::optional<std::string> metric;
};

}  // namespace gramtile
