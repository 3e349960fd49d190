#pragma once

#include <atomic>
#include <mutex>
#include <string>
#include <thread>

#include "core/timer.hpp"
#include "gramtile/core/listener.hpp"

namespace gramtile {

/// Passes warnings and progress on to a listener, one call at a time.
class Reporter {
 public:
  explicit Reporter(Listener listener) : listener_(std::move(listener)) {}

  void warn(const std::string& message);

  /// Reports one long step while it lives. It does so from its own thread, since the caller may
  /// spend an hour in a single ScaLAPACK call.
  class [[nodiscard]] Step {
   public:
    /// `expected_seconds` stands in for `advance` where the work cannot be counted.
    Step(Reporter& reporter, std::string name, double expected_seconds = 0);

    /// Another `fraction` of the step is done. Any thread may call this.
    void advance(double fraction) { done_ += fraction; }
    /// This `fraction` is done in all.
    void reach(double fraction) { done_ = fraction; }
    void set_detail(std::string detail);

   private:
    void report(bool finished);

    Reporter& reporter_;
    std::string name_;
    std::string detail_;
    double expected_seconds_;
    Stopwatch watch_;
    std::atomic<double> done_ = 0;
    std::jthread ticker_;  // last, so that it is joined before the rest goes
  };

 private:
  Listener listener_;
  std::mutex mutex_;
};

}  // namespace gramtile
