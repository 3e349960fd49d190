#pragma once

#include <functional>
#include <span>
#include <string>

#include "gramtile/commands/commands.hpp"

namespace gramtile {

/// What the command line asks for.
struct Invocation {
  std::function<Summary(const Session&)> run;  ///< Empty if there is only `text` to print.
  std::string text;
  bool json = false;
  bool quiet = false;
};

/// Refuses wrong usage.
Invocation parse_command_line(std::span<const char* const> arguments);

}  // namespace gramtile
