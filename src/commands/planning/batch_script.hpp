#pragma once

#include <string>

#include "core/file.hpp"

namespace gramtile {

struct BatchJob {
  std::string name;
  std::string command;  ///< For a shell, from the name of the command on.
  Path output;
  Index ranks;
  Index ranks_per_node;
  int threads;
  double bytes_per_node;
  double seconds;
};

/// A script for `sbatch` that needs no other file.
std::string batch_script(const BatchJob& job);

}  // namespace gramtile
