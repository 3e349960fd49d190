#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/reporter.hpp"
#include "core/timer.hpp"
#include "parallel/checkpoint.hpp"

namespace gramtile {

/// One command's run on one rank: its peers, its resources, its clock and its voice.
class Job {
 public:
  /// Sets the thread count. Without `threads` or `memory_bytes`, a rank takes its share of the
  /// cores and the memory that the launcher gave the job. Collective.
  explicit Job(Communicator comm, Listener listener = {}, std::optional<int> threads = {},
               std::optional<Index> memory_bytes = {}, double checkpoint_seconds = 300);

  [[nodiscard]] const Communicator& comm() const { return comm_; }
  PhaseTimer& timer() { return timer_; }

  Checkpoint& checkpoint() { return checkpoint_; }

  PhaseTimer::Scope phase(Phase phase) { return {timer_, phase}; }
  /// Only rank 0's steps and warnings are heard, so that each shows once.
  Reporter::Step step(std::string name, double expected_seconds = 0) {
    return {reporter_, std::move(name), expected_seconds};
  }
  void warn(const std::string& message) { reporter_.warn(message); }

  /// Processor time in the tiles of costly kernels, which shows how well they are balanced. Any
  /// thread may add to it.
  void count_fill_seconds(double seconds) { fill_seconds_ += seconds; }
  [[nodiscard]] double fill_seconds() const { return fill_seconds_; }

  /// What the tightest rank has left of its budget. Collective.
  [[nodiscard]] double spare_bytes() const;
  /// Refuses unless each rank has room for its `bytes` more. `purpose` starts the message, and
  /// `remedy` ends it. Collective.
  void require_memory(double bytes, std::string_view purpose, std::string_view remedy) const;
  /// Refuses if this rank's budget has no room for `bytes` more. For work whose size shows only as
  /// it goes; not collective, so call it within `Communicator::together`.
  void watch_memory(double bytes, std::string_view purpose) const;

 private:
  Communicator comm_;
  Reporter reporter_;
  PhaseTimer timer_;
  Checkpoint checkpoint_;
  Index memory_bytes_ = 0;
  std::atomic<double> fill_seconds_ = 0;
};

}  // namespace gramtile
