// Stopping on request. Work that can be saved looks at the request between its steps. Anything
// else, such as a call to ScaLAPACK, is simply ended: outputs and checkpoints survive that too.
#pragma once

namespace gramtile {

/// How long a step may take and still reach its checkpoint after a request to stop.
inline constexpr double kStopGraceSeconds = 4;

inline constexpr const char* kStoppedMessage = "on request; the same command resumes";

/// Makes SIGUSR1 a request to stop, and ends the process with status 75 if it has not stopped by
/// itself within the grace.
void stop_on_signal();
/// This process is the one that says so.
void announce_stops();

void request_stop();
void withdraw_stop();
bool stop_requested();

/// Keeps the process from being ended while it lives.
class [[nodiscard]] StopDelay {
 public:
  StopDelay();
  ~StopDelay();
  StopDelay(const StopDelay&) = delete;
  StopDelay& operator=(const StopDelay&) = delete;
};

}  // namespace gramtile
