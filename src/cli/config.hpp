#pragma once

#include <CLI/CLI.hpp>
#include <string>
#include <vector>

namespace gramtile {

/// The arguments that a `--config` file stands for. Each line is `name = value`, as in TOML or INI,
/// and those under a `[command]` heading are for that command alone. An option that the file gives
/// may be given again on the command line, which then wins.
std::vector<std::string> config_arguments(const std::string& path, CLI::App& command);

}  // namespace gramtile
