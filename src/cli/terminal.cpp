#include "cli/terminal.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <memory>

#include "core/text.hpp"

namespace gramtile {
namespace {

std::string progress_line(const Progress& progress, bool with_bar) {
  const std::string elapsed = format_duration(progress.elapsed_seconds);
  const std::string detail = progress.detail.empty() ? "" : "; " + progress.detail;
  if (!progress.fraction) return fmt::format("{}: {} so far{}", progress.step, elapsed, detail);
  const double done = *progress.fraction;
  constexpr int kWidth = 24;
  const std::string bar =
      with_bar ? fmt::format("[{:{}}] ", std::string(static_cast<int>(done * kWidth), '='), kWidth)
               : "";
  return fmt::format("{}: {}{:.0f}% after {}, about {} left{}", progress.step, bar, 100 * done,
                     elapsed, format_duration(progress.elapsed_seconds * (1 - done) / done),
                     detail);
}

class Terminal {
 public:
  Terminal(std::FILE* stream, ProgressStyle style) : stream_(stream), style_(style) {}

  void warn(const std::string& message) {
    erase_bar();
    put("warning: " + message + "\n");
  }

  void show(const Progress& progress) {
    erase_bar();
    if (progress.finished) {
      next_line_at_ = kFirstLineAt;
    } else if (style_ == ProgressStyle::bar) {
      put(progress_line(progress, true));
      bar_shown_ = true;
    } else if (progress.elapsed_seconds >= next_line_at_) {
      put(progress_line(progress, false) + "\n");
      // Often at first, and seldom enough later that a night's log stays short.
      next_line_at_ = progress.elapsed_seconds + std::min(progress.elapsed_seconds, kLongestGap);
    }
  }

 private:
  static constexpr double kFirstLineAt = 5;
  static constexpr double kLongestGap = 300;

  void put(const std::string& text) const {
    std::fputs(text.c_str(), stream_);
    std::fflush(stream_);
  }
  void erase_bar() {
    if (std::exchange(bar_shown_, false)) put("\r\x1b[K");
  }

  std::FILE* stream_;
  ProgressStyle style_;
  bool bar_shown_ = false;
  double next_line_at_ = kFirstLineAt;
};

}  // namespace

Listener terminal_listener(std::FILE* stream, ProgressStyle style) {
  const auto terminal = std::make_shared<Terminal>(stream, style);
  Listener listener{.warning = [terminal](const std::string& message) { terminal->warn(message); }};
  if (style != ProgressStyle::none) {
    listener.progress = [terminal](const Progress& progress) { terminal->show(progress); };
  }
  return listener;
}

}  // namespace gramtile
