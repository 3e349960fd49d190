#include "gramtile/kernels/custom.hpp"

#include <gmock/gmock.h>

#include <atomic>

#include "gram/assemble.hpp"
#include "support/graphs.hpp"
#include "support/ranks.hpp"

namespace gramtile {

TEST(CustomKernel, OneThatAppearsTwiceIsComputedOnce) {
  static std::atomic<Index> calls = 0;
  add_pairwise_kernel({"counts_calls", "is 1"}, [](const Sample&, const Sample&, ParameterValues) {
    ++calls;
    return 1.0;
  });
  constexpr Index kCount = 20;
  Job job(world());
  const FeatureSpace space(job, parse_kernel("counts_calls + 2 * normalize(counts_calls)"),
                           share_of(job.comm(), random_graphs(kCount, 1)).samples);
  assemble_lower(job, {job.comm(), {1, 1}, 8}, space, indices({0, kCount}))
      .for_each_lower([](double value, Index /*row*/, Index /*column*/) { EXPECT_EQ(value, 3); });
  EXPECT_EQ(calls, kCount + kCount * (kCount + 1) / 2);  // the diagonal, and one triangle
}

TEST(CustomKernel, ANameMustBeNewAndSpellable) {
  const auto add = [](const char* name) {
    return refusal_of([&] { add_feature_kernel({name, ""}, [](auto&&... /*unused*/) {}); });
  };
  EXPECT_THAT(add("wl"), testing::HasSubstr("already"));
  EXPECT_THAT(add("my kernel"), testing::HasSubstr("not a name"));
}

}  // namespace gramtile
