#pragma once

#include <array>
#include <chrono>
#include <utility>

namespace gramtile {

class Stopwatch {
 public:
  [[nodiscard]] double seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

enum class Phase { read, features, tiles, solve, write, other };

/// Wall time by phase. Phases nest, and each moment counts for the innermost one.
class PhaseTimer {
 public:
  /// Counts for `phase` while it lives.
  class [[nodiscard]] Scope {
   public:
    Scope(PhaseTimer& timer, Phase phase) : timer_(timer), outer_(timer.switch_to(phase)) {}
    ~Scope() { timer_.switch_to(outer_); }
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;

   private:
    PhaseTimer& timer_;
    Phase outer_;
  };

  /// Counts for `phase` some of the present scope's time, where threads did both kinds of work.
  void reassign(Phase phase, double seconds) {
    seconds_[static_cast<int>(phase)] += seconds;
    seconds_[static_cast<int>(current_)] -= seconds;
  }

  /// The time in scopes of `phase` that have ended.
  [[nodiscard]] double seconds(Phase phase) const { return seconds_[static_cast<int>(phase)]; }
  [[nodiscard]] double total_seconds() const { return watch_.seconds(); }

 private:
  Phase switch_to(Phase next) {
    const double now = watch_.seconds();
    seconds_[static_cast<int>(current_)] += now - std::exchange(switched_at_, now);
    return std::exchange(current_, next);
  }

  Stopwatch watch_;
  Phase current_ = Phase::other;
  double switched_at_ = 0;
  std::array<double, static_cast<int>(Phase::other) + 1> seconds_{};
};

}  // namespace gramtile
