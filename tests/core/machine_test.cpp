#include "core/machine.hpp"

#include <gtest/gtest.h>

#include <fstream>

#include "core/threads.hpp"
#include "support/ranks.hpp"

namespace gramtile {

TEST(Machine, TheTightestCgroupLimitCounts) {
  const TemporaryFolder folder(world());
  create_directories(folder / "fs/job/step");
  create_directories(folder / "fs/memory/old");
  std::ofstream(folder / "fs/job/memory.max") << "1000\n";
  std::ofstream(folder / "fs/job/step/memory.max") << "max\n";
  std::ofstream(folder / "fs/memory/old/memory.limit_in_bytes") << "700\n";
  const auto limit = [&](const char* membership) {
    std::ofstream(folder / "cgroup") << membership;
    return cgroup_memory_limit(folder / "cgroup", folder / "fs");
  };
  EXPECT_EQ(limit("0::/job/step\n"), 1000);
  EXPECT_EQ(limit("3:cpu:/job\n2:memory:/old\n"), 700);
  EXPECT_EQ(limit("0::/\n"), std::nullopt);
}

TEST(Machine, AThreadsErrorReachesTheCaller) {
  set_thread_count(3);
  const auto refuse_one = [](Index item, int) {
    if (item == 57) throw Error(Error::Kind::refusal, "item 57");
  };
  EXPECT_EQ(refusal_of([&] { parallel_for(100, refuse_one); }), "item 57");
}

}  // namespace gramtile
