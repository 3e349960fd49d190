#pragma once

#include <string>
#include <vector>

#include "core/table.hpp"
#include "gramtile/data/options.hpp"

namespace gramtile {

inline constexpr Index kNoClass = -1;

/// What one column of a model's outputs stands for.
struct Output {
  std::string name;
  Index target = 0;
  Index positive = kNoClass;  ///< The class that a positive value speaks for.
  Index negative = kNoClass;  ///< The class that any other value speaks for, if it is just one.
};

/// What `--std` needs of a ridge model. It is empty for any other.
struct Noise {
  Table weights;  ///< Of each loss: this rank's training samples × outputs.
  std::vector<double> alphas;
  std::vector<double> scales;  ///< θ·(y − b)/n
  bool has_intercept = true;
};

/// Turns one target's outputs into probabilities: a single one by the logistic function, and
/// several by their softmax.
void to_probabilities(std::span<double> values);

/// What every learner, and PCA, comes down to: outputs = K(new, training) · coefficients +
/// intercept.
struct Model {
  enum class Kind { regression, classification, projection };

  Kind kind = Kind::regression;
  std::vector<std::string> target_names;
  std::vector<std::string> classes;
  std::vector<Output> outputs;
  Table coefficients;  ///< A row for each of this rank's training samples.
  std::vector<double> intercept;
  std::string learner;
  Noise noise;

  [[nodiscard]] std::vector<std::string> output_names() const;
  [[nodiscard]] Task task() const {
    return kind == Kind::classification ? Task::classification : Task::regression;
  }

  /// Turns products of kernel values and coefficients into outputs.
  void add_intercept(Table& products) const;

  /// A target's outputs lie together.
  [[nodiscard]] Range outputs_of(Index target) const;
  /// The class that one sample's `values` choose for a target. A tie goes to the earlier class.
  [[nodiscard]] Index choose_class(std::span<const double> values, Index target) const;
};

}  // namespace gramtile
