#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace gramtile {

struct LearnerOptions {
  std::string name = "ridge";
  std::string solver = "auto";
  std::optional<double> alpha;   ///< 1 if neither this nor `lambda` is given.
  std::optional<double> lambda;  ///< Means an alpha of lambda times the samples in the fit.
  bool intercept = true;
  bool balance_classes = false;
  std::optional<std::string> positive_class;
};

struct ComponentOptions {
  std::optional<std::int64_t> count;  ///< 10, or as many as the data has if that is fewer.
  bool all = false;                   ///< Every component with any variance, instead of `count`.
  std::string solver = "auto";
};

}  // namespace gramtile
