// The flags of each command.
#pragma once

#include <CLI/CLI.hpp>

#include "gramtile/commands/options.hpp"

namespace gramtile {

void add_flags(CLI::App& command, GramOptions& options);
void add_flags(CLI::App& command, FitOptions& options);
void add_flags(CLI::App& command, CvOptions& options);
void add_flags(CLI::App& command, PredictOptions& options);
void add_flags(CLI::App& command, PcaOptions& options);
void add_flags(CLI::App& command, DenoiseOptions& options);
void add_flags(CLI::App& command, FeaturesOptions& options);
void add_flags(CLI::App& command, ConvertOptions& options);
void add_flags(CLI::App& command, GenerateOptions& options);
void add_flags(CLI::App& command, InfoOptions& options);
void add_flags(CLI::App& command, VerifyOptions& options);
void add_flags(CLI::App& command, ReportOptions& options);
/// Its own, in the group `kPlanGroup`, and those of the job that `options` holds.
void add_flags(CLI::App& command, PlanOptions& options);

inline constexpr const char* kPlanGroup = "Plan";

}  // namespace gramtile
