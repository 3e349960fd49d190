#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/index.hpp"

namespace gramtile {

/// The numbers of the cores that the launcher lets this process use.
std::vector<int> allowed_cores();

Index resident_bytes();
Index peak_resident_bytes();

/// The memory that all of this job's processes on this node may hold: the least of what SLURM and
/// the cgroup allow, and of what the node has available.
Index node_memory_bytes();

/// The tightest limit on the cgroups that `membership` (/proc/self/cgroup) lists, or on any of
/// their ancestors under `root` (/sys/fs/cgroup).
std::optional<Index> cgroup_memory_limit(const std::filesystem::path& membership,
                                         const std::filesystem::path& root);

/// An environment variable that is set and not empty.
std::optional<std::string> environment(const char* name);

}  // namespace gramtile
