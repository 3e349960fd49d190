#include "core/machine.hpp"

#include <sched.h>
#include <unistd.h>

#include <cstdlib>
#include <fstream>

#include "core/text.hpp"

namespace gramtile {
namespace {

/// From a line such as `VmHWM:   1234 kB`.
std::optional<Index> proc_bytes(const char* file, std::string_view field) {
  std::ifstream lines(file);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with(field)) return parse_size(line.substr(field.size()));
  }
  return std::nullopt;
}

std::optional<Index> slurm_memory_limit() {
  const auto number = [](const char* name) {
    return parse_integer(environment(name).value_or("")).value_or(0);
  };
  Index mebibytes = number("SLURM_MEM_PER_NODE");
  if (mebibytes <= 0) mebibytes = number("SLURM_MEM_PER_CPU") * number("SLURM_CPUS_ON_NODE");
  if (mebibytes <= 0) return std::nullopt;
  return mebibytes << 20;
}

}  // namespace

std::vector<int> allowed_cores() {
  cpu_set_t mask;
  if (sched_getaffinity(0, sizeof(mask), &mask) != 0) return {0};
  std::vector<int> cores;
  for (int core = 0; core < CPU_SETSIZE; ++core) {
    if (CPU_ISSET(core, &mask)) cores.push_back(core);
  }
  return cores;
}

Index resident_bytes() { return proc_bytes("/proc/self/status", "VmRSS:").value_or(0); }

Index peak_resident_bytes() { return proc_bytes("/proc/self/status", "VmHWM:").value_or(0); }

std::optional<Index> cgroup_memory_limit(const std::filesystem::path& membership,
                                         const std::filesystem::path& root) {
  std::optional<Index> tightest;
  std::ifstream lines(membership);
  for (std::string line; std::getline(lines, line);) {
    const std::vector<std::string_view> fields = split(line, ':');
    if (fields.size() != 3 || !(fields[1].empty() || fields[1] == "memory")) continue;
    const char* const limit_file = fields[1].empty() ? "memory.max" : "memory.limit_in_bytes";
    std::filesystem::path group = root / fields[1];
    for (const std::string_view name : split(fields[2], '/')) {
      group /= name;
      Index limit = 0;
      if (std::ifstream(group / limit_file) >> limit) {
        tightest = std::min(limit, tightest.value_or(limit));
      }
    }
  }
  return tightest;
}

Index node_memory_bytes() {
  Index least = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
  for (const auto limit : {proc_bytes("/proc/meminfo", "MemAvailable:"), slurm_memory_limit(),
                           cgroup_memory_limit("/proc/self/cgroup", "/sys/fs/cgroup")}) {
    least = std::min(least, limit.value_or(least));
  }
  return least;
}

std::optional<std::string> environment(const char* name) {
  const char* const value = std::getenv(name);
  if (value == nullptr || *value == '\0') return std::nullopt;
  return value;
}

}  // namespace gramtile
