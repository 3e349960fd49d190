#include <gtest/gtest.h>

#include <set>

#include "core/hash.hpp"
#include "gram/sharded_key_table.hpp"

namespace gramtile {

TEST(ShardedKeyTable, NumbersEachKeyOnceInAnyNumberOfShards) {
  for (const int shards : {1, 2, 7}) {
    for (const Index count : {0, 1, 5, 9000}) {
      std::vector<Key> keys;
      for (Index i = 0; i < count; ++i) keys.push_back(hash_words(i * i % 4999));
      std::vector<Index> numbers(count);
      const ShardedKeyTable table(keys, numbers.data(), shards);
      const Buffer<Key> by_number = table.keys();
      EXPECT_EQ(table.size(), std::ssize(std::set(keys.begin(), keys.end())));
      ASSERT_EQ(std::ssize(by_number), table.size());
      for (Index i = 0; i < count; ++i) EXPECT_EQ(by_number.at(numbers[i]), keys[i]);

      keys.push_back(hash_words(-1));
      numbers.push_back(KeyTable::kAbsent);
      std::vector<Index> found(keys.size());
      table.find(keys, found.data());
      EXPECT_EQ(found, numbers);
    }
  }
}

}  // namespace gramtile
