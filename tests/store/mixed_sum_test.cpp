#include "store/mixed_sum.hpp"

#include <gtest/gtest.h>

#include <bit>

#include "core/random.hpp"
#include "core/simd.hpp"

namespace gramtile {
namespace {

/// Stored files hold these sums, so they can never change.
template <class Word, class Number>
void expect_defined_sums() {
  for (const Index count : {0, 1, 3, 8, 31, 1000}) {
    const Index first = count << 33 | 5;
    Random random(1, count);
    std::vector<Number> numbers;
    std::uint64_t expected = 0;
    for (Index i = 0; i < count; ++i) {
      numbers.push_back(static_cast<Number>(random.below(250) - 125));
      const std::uint64_t place = 0x9e3779b97f4a7c15 * static_cast<std::uint64_t>(first + i + 1);
      std::uint64_t word = place + std::bit_cast<Word>(numbers.back());
      word = (word ^ word >> 32) * 0xd6e8feb86659fd93;
      expected += word ^ word >> 32;
    }
    for (const std::string& name : instruction_sets()) {
      use_instruction_set(name);
      EXPECT_EQ(mixed_sum(numbers, first), expected) << name << ", " << count;
    }
  }
  use_instruction_set(instruction_sets().front());
}

}  // namespace

TEST(MixedSum, IsAsDefinedForEveryTypeOnEveryInstructionSet) {
  expect_defined_sums<std::uint8_t, char>();
  expect_defined_sums<std::uint32_t, float>();
  expect_defined_sums<std::uint64_t, double>();
  expect_defined_sums<std::uint64_t, Index>();
}

}  // namespace gramtile
