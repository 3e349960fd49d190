#include "core/reporter.hpp"

#include <algorithm>
#include <condition_variable>

namespace gramtile {

void Reporter::warn(const std::string& message) {
  const std::scoped_lock lock(mutex_);
  if (listener_.warning) listener_.warning(message);
}

Reporter::Step::Step(Reporter& reporter, std::string name, double expected_seconds)
    : reporter_(reporter), name_(std::move(name)), expected_seconds_(expected_seconds) {
  if (!reporter_.listener_.progress) return;
  ticker_ = std::jthread([this](const std::stop_token& stop) {
    constexpr std::chrono::milliseconds kInterval{250};
    std::condition_variable_any wake;
    std::unique_lock lock(reporter_.mutex_);
    for (bool finished = false; !finished;) {
      finished = wake.wait_for(lock, stop, kInterval, [&] { return stop.stop_requested(); });
      report(finished);
    }
  });
}

void Reporter::Step::set_detail(std::string detail) {
  const std::scoped_lock lock(reporter_.mutex_);
  detail_ = std::move(detail);
}

void Reporter::Step::report(bool finished) {
  Progress progress{name_, watch_.seconds(), std::nullopt, finished, detail_};
  if (done_ > 0) {
    progress.fraction = std::min(done_.load(), 1.0);
  } else if (progress.elapsed_seconds < expected_seconds_) {
    progress.fraction = progress.elapsed_seconds / expected_seconds_;
  }
  reporter_.listener_.progress(progress);
}

}  // namespace gramtile
