#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/reporter.hpp"
#include "core/timer.hpp"
#include "parallel/communicator.hpp"

namespace gramtile {

/// One command's run on one rank: its peers, its resources, its clock and its voice.
class Job {
 public:
  /// Sets the thread count. Without `threads` or `memory_bytes`, a rank takes its share of the
  /// cores and the memory that the launcher gave the job. Collective.
  explicit Job(Communicator comm, Listener listener = {}, std::optional<int> threads = {},
               std::optional<Index> memory_bytes = {});

  [[nodiscard]] const Communicator& comm() const { return comm_; }
  [[nodiscard]] const PhaseTimer& timer() const { return timer_; }

  PhaseTimer::Scope phase(Phase phase) { return {timer_, phase}; }
  /// Only rank 0's steps and warnings are heard, so that each shows once.
  Reporter::Step step(std::string name, double expected_seconds = 0) {
    return {reporter_, std::move(name), expected_seconds};
  }
  void warn(const std::string& message) { reporter_.warn(message); }

  /// What the tightest rank has left of its budget. Collective.
  [[nodiscard]] double spare_bytes() const;
  /// Refuses unless each rank has room for its `bytes` more. `purpose` starts the message, and
  /// `remedy` ends it. Collective.
  void require_memory(double bytes, std::string_view purpose, std::string_view remedy) const;

 private:
  Communicator comm_;
  Reporter reporter_;
  PhaseTimer timer_;
  Index memory_bytes_ = 0;
};

}  // namespace gramtile
