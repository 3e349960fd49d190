#include "cli/terminal.hpp"

#include <gtest/gtest.h>

#include <cstdlib>

#include "core/reporter.hpp"

namespace gramtile {
namespace {

std::string printed(ProgressStyle style, const std::function<void(const Listener&)>& speak) {
  char* bytes = nullptr;
  std::size_t size = 0;
  std::FILE* const stream = open_memstream(&bytes, &size);
  speak(terminal_listener(stream, style));
  std::fclose(stream);
  std::string text(bytes, size);
  std::free(bytes);
  return text;
}

}  // namespace

TEST(Terminal, ALogGetsAPlainLineNowAndThen) {
  const std::string text = printed(ProgressStyle::lines, [](const Listener& listener) {
    for (int second = 1; second < 20; ++second)
      listener.progress({"tiles", second * 1.0, second / 20.0});
  });
  EXPECT_EQ(text,
            "tiles: 25% after 5.00 s, about 15 s left\ntiles: 50% after 10 s, about 10 s left\n");
}

TEST(Terminal, ABarMakesWayForWarningsAndLeavesNoTrace) {
  const std::string text = printed(ProgressStyle::bar, [](const Listener& listener) {
    listener.progress({"tiles", 1, 0.5});
    listener.warning("look");
    listener.progress({"reading", 2});
    listener.progress({.finished = true});
  });
  EXPECT_EQ(text,
            "tiles: [============            ] 50% after 1.00 s, about 1.00 s left\r\x1b[K"
            "warning: look\nreading: 2.00 s so far\r\x1b[K");
}

TEST(Terminal, AStepEndsByReportingAllThatItDid) {
  Progress last;
  Reporter reporter({.progress = [&](const Progress& progress) { last = progress; }});
  {
    Reporter::Step step(reporter, "tiles");
    step.advance(0.25);
    step.advance(0.5);
  }
  EXPECT_TRUE(last.finished);
  EXPECT_EQ(last.fraction, 0.75);
}

}  // namespace gramtile
