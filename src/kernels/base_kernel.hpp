#pragma once

#include <string>

#include "core/errors.hpp"
#include "data/samples.hpp"

namespace gramtile {

/// A kernel that looks at samples themselves, and not at another kernel's values. Several threads
/// call it at once.
class BaseKernel {
 public:
  virtual ~BaseKernel() = default;

  /// The part of a sample that it looks at.
  [[nodiscard]] virtual Part part() const { return Part::graph; }
  [[nodiscard]] virtual bool uses_attributes() const { return false; }

  /// For a kernel whose work can explode: the seconds that this sample takes, within a factor of
  /// ten, and what to use instead.
  [[nodiscard]] virtual double rough_seconds(const Sample& /*sample*/) const { return 0; }
  [[nodiscard]] virtual std::string cheaper_choice() const { return {}; }
};

/// Thrown for a sample for which a kernel has no value. It spoils only that one.
class UnfitSample : public Error {
 public:
  /// Of several such samples, the most severe is reported, so that its remedy serves all.
  explicit UnfitSample(const std::string& cause, double severity = 0)
      : Error(Kind::refusal, cause), severity_(severity) {}

  [[nodiscard]] double severity() const { return severity_; }

 private:
  double severity_;
};

}  // namespace gramtile
