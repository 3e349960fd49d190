#include <gtest/gtest.h>

#include "core/errors.hpp"
#include "core/random.hpp"
#include "parallel/fetch.hpp"
#include "support/ranks.hpp"

namespace gramtile {

TEST(DistributedCommunicator, AllRanksGetTheFirstError) {
  for_each_rank_count([](Job& job) {
    const Communicator& comm = job.comm();
    const int first = comm.size() / 2;
    const auto work = [&] {
      if (comm.rank() == first) refuse("from rank {}", first);
      if (comm.rank() > first) fail("from a later rank");
    };
    EXPECT_EQ(refusal_of([&] { comm.together(work); }), fmt::format("from rank {}", first));
  });
}

TEST(DistributedCommunicator, FetchBringsAnyListInItsOrder) {
  for_each_rank_count([](Job& job) {
    const auto item = [](Index i) { return std::vector<Index>(i % 4, i); };
    for (const Index size : {1, 2, 37}) {
      const Partition partition = Partition::even(job.comm(), size);
      Ragged<Index> local;
      for (const Index i : indices(partition.mine())) local.add_row(item(i));

      Random random(size, job.comm().rank());
      std::vector<Index> wanted(job.comm().rank() == 1 ? 0 : 20);
      Ragged<Index> expected;
      for (Index& i : wanted) expected.add_row(item(i = random.below(size)));
      const Fetch fetch(job.comm(), partition, wanted);
      EXPECT_EQ(fetch.ragged(local), expected);
      EXPECT_TRUE(std::ranges::equal(fetch.fixed(indices(partition.mine())), wanted));
    }
  });
}

TEST(DistributedCommunicator, FetchBringsRunsThatOverlapOrAreEmpty) {
  for_each_rank_count([](Job& job) {
    const auto item = [](Index i) { return std::vector<Index>(i % 3, i); };
    const Partition partition = Partition::even(job.comm(), 20);
    Ragged<Index> local;
    for (const Index i : indices(partition.mine())) local.add_row(item(i));
    const Index rank = job.comm().rank();
    for (const Range run : {Range{0, 20}, {rank, 20 - 2 * rank}, {7, 7 + rank}}) {
      Ragged<Index> expected;
      for (const Index i : indices(run)) expected.add_row(item(i));
      EXPECT_EQ(Fetch(job.comm(), partition, indices(run)).ragged(local), expected);
    }
  });
}

TEST(DistributedCommunicator, RepartitionKeepsTheOrder) {
  for_each_rank_count([](Job& job) {
    const std::vector<Index> weights{50, 1, 1, 1, 1, 1, 1, 9, 1};
    const Partition from = Partition::even(job.comm(), std::ssize(weights));
    const Partition to = Partition::balanced(job.comm(), weights);
    EXPECT_TRUE(std::ranges::equal(repartition(job.comm(), indices(from.mine()), from, to),
                                   indices(to.mine())));
    if (job.comm().size() > 1) {
      EXPECT_EQ(to.share(0), (Range{0, 1}));
    }
  });
}

}  // namespace gramtile
