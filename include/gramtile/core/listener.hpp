#pragma once

#include <functional>
#include <optional>
#include <string>

namespace gramtile {

/// How far one long step of a command has come.
struct Progress {
  std::string step;
  double elapsed_seconds = 0;
  std::optional<double> fraction;  ///< Of the step; empty while there is no estimate.
  bool finished = false;
  std::string detail;  ///< Such as a solver's residual.
};

/// Receives what a command has to say while it runs. Only rank 0's listener is called, one call at
/// a time; `progress` comes a few times a second, from a background thread.
struct Listener {
  std::function<void(const std::string&)> warning;
  std::function<void(const Progress&)> progress;
};

}  // namespace gramtile
