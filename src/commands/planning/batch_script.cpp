#include "commands/planning/batch_script.hpp"

#include <fmt/format.h>

#include <cmath>

#include "core/text.hpp"

namespace gramtile {
namespace {

constexpr std::string_view kLaunchFunctions =
#include "launch.inc"
    ;

}  // namespace

std::string batch_script(const BatchJob& job) {
  constexpr Index kSignalSeconds = 90;
  // An estimate may be out by a factor of 2, and a factorisation cannot be resumed.
  const auto minutes = static_cast<Index>(std::ceil(2.5 * job.seconds / 60)) + 10;
  return fmt::format(R"(#!/usr/bin/env bash
# Written by `gramtile plan`, which expects it to take {}. Submit it with sbatch.
#SBATCH --job-name=gramtile-{}
##SBATCH --account=YOUR_ACCOUNT
#SBATCH --nodes={}
#SBATCH --ntasks={}
#SBATCH --ntasks-per-node={}
#SBATCH --cpus-per-task={}
#SBATCH --mem={}M
#SBATCH --time={}:{:02}:00
#SBATCH --signal=B:USR1@{}
#SBATCH --requeue
#SBATCH --open-mode=append
set -euo pipefail

# Load the modules that gramtile was built with here.

GRAMTILE=${{GRAMTILE:-{}}}
cd {}

{}
run_gramtile {} {}
)",
                     format_duration(job.seconds), job.name,
                     ceil_div(job.ranks, job.ranks_per_node), job.ranks, job.ranks_per_node,
                     job.threads, static_cast<Index>(job.bytes_per_node / (1 << 20)), minutes / 60,
                     minutes % 60, kSignalSeconds,
                     shell_word(std::filesystem::read_symlink("/proc/self/exe").string()),
                     shell_word(std::filesystem::current_path().string()),
                     kLaunchFunctions.substr(kLaunchFunctions.find("\n\n") + 2),
                     shell_word(job.output.string()), job.command);
}

}  // namespace gramtile
