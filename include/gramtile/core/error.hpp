#pragma once

#include <stdexcept>
#include <string>

namespace gramtile {

/// Why a command did not finish. A command throws the same error on every rank.
class Error : public std::runtime_error {
 public:
  /// Each value is the program's exit status.
  enum class Kind {
    failure = 1,   ///< Something went wrong while running, such as a full disk.
    refusal = 2,   ///< Wrong usage, bad input, or a job that cannot fit.
    stopped = 75,  ///< On request. The same command resumes.
  };

  Error(Kind kind, const std::string& message) : std::runtime_error(message), kind_(kind) {}

  [[nodiscard]] Kind kind() const { return kind_; }

 private:
  Kind kind_;
};

}  // namespace gramtile
