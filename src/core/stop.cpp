#include "core/stop.hpp"

#include <semaphore.h>

#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <thread>

#include "gramtile/core/error.hpp"

namespace gramtile {
namespace {

std::atomic<bool> requested = false;
std::atomic<bool> announcing = false;
std::atomic<int> delays = 0;
sem_t signalled;  // one of the few things that a signal handler may touch

void sleep_seconds(double seconds) {
  std::this_thread::sleep_for(std::chrono::duration<double>(seconds));
}

[[noreturn]] void end_late_process() {
  for (;;) {
    if (sem_wait(&signalled) != 0) continue;
    // The first rank to end makes the launcher kill the others, so it is the one that speaks.
    sleep_seconds(kStopGraceSeconds + (announcing ? 0 : 0.3));
    while (delays > 0) sleep_seconds(1);
    if (!requested) continue;
    if (announcing) std::fprintf(stderr, "stopped: %s\n", kStoppedMessage);
    std::_Exit(static_cast<int>(Error::Kind::stopped));
  }
}

}  // namespace

void stop_on_signal() {
  sem_init(&signalled, 0, 0);
  std::thread(end_late_process).detach();
  struct sigaction action {};
  action.sa_flags = SA_RESTART;
  action.sa_handler = [](int /*signal*/) {
    request_stop();
    sem_post(&signalled);
  };
  sigaction(SIGUSR1, &action, nullptr);
}

void announce_stops() { announcing = true; }

void request_stop() { requested = true; }
void withdraw_stop() { requested = false; }
bool stop_requested() { return requested; }

StopDelay::StopDelay() { ++delays; }
StopDelay::~StopDelay() { --delays; }

}  // namespace gramtile
