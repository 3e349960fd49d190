#include "parallel/block_cyclic.hpp"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "parallel/grid.hpp"

namespace gramtile {

RC_GTEST_PROP(BlockCyclic, MatchesDealingOneByOne, ()) {
  const int processes = *rc::gen::inRange(1, 8);
  const BlockCyclic axis{*rc::gen::inRange<Index>(0, 200), *rc::gen::inRange<Index>(1, 20),
                         processes, *rc::gen::inRange(0, processes)};
  std::vector<Index> dealt;
  int turn = 0;
  for (Index i = 0; i < axis.size; ++i) {
    if (i > 0 && i % axis.block == 0) turn = (turn + 1) % processes;
    RC_ASSERT(axis.owner(GlobalIndex{i}) == turn);
    RC_ASSERT(axis.held_before(GlobalIndex{i}) == std::ssize(dealt));
    if (turn == axis.me) dealt.push_back(i);
  }
  RC_ASSERT(axis.held() == dealt);
}

TEST(BlockCyclic, LargeOrdersDoNotOverflow) {
  for (const Index n : {Index{46'341}, Index{3'000'000}, Index{5'000'000'000}}) {
    const BlockCyclic axis{n, 256, 7, 0};
    Index total = 0;
    for (int process = 0; process < 7; ++process) total += axis.seen_by(process).local_size();
    EXPECT_EQ(total, n);
    const BlockCyclic last = axis.seen_by(axis.owner(GlobalIndex{n - 1}));
    EXPECT_EQ(last.global(LocalIndex{last.local_size() - 1}), GlobalIndex{n - 1});
  }
}

TEST(BlockCyclic, TheUsualGridIsWideAndNearlySquare) {
  for (const auto& [ranks, rows] : {std::pair{1, 1}, {2, 1}, {4, 2}, {6, 2}, {7, 1}, {48, 6}}) {
    EXPECT_EQ(GridShape::squarest(ranks).rows, rows);
    EXPECT_EQ(GridShape::squarest(ranks).columns, ranks / rows);
  }
}

}  // namespace gramtile
