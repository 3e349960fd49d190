#pragma once

#include <thread>

#include "core/file.hpp"

namespace gramtile {

/// Shows other hosts that a job is alive, where a file system's locks reach only one node. It keeps
/// rewriting a file with the host, the job and a count. A killed job's file stops changing, and
/// then holds nobody up.
class Heartbeat {
 public:
  /// Refuses if a job on another host is keeping the file for this `output`.
  explicit Heartbeat(const Path& output);
  ~Heartbeat();
  Heartbeat(const Heartbeat&) = delete;
  Heartbeat& operator=(const Heartbeat&) = delete;

 private:
  Path path_;
  std::jthread beating_;
};

}  // namespace gramtile
