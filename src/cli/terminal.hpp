#pragma once

#include <cstdio>

#include "gramtile/core/listener.hpp"

namespace gramtile {

enum class ProgressStyle {
  none,
  bar,    ///< One line that redraws itself, for a terminal.
  lines,  ///< A plain line now and then, for a batch log.
};

/// Prints warnings and progress to `stream`.
Listener terminal_listener(std::FILE* stream, ProgressStyle style);

}  // namespace gramtile
