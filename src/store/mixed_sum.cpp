// Every byte of a Gram matrix passes through here, so it is compiled for each instruction set.
#include "store/mixed_sum.hpp"

#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "store/mixed_sum.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace gramtile::HWY_NAMESPACE {

template <class Word>
std::uint64_t sum_words(const char* bytes, Index count, Index first) {
  constexpr std::uint64_t kPositionStep = 0x9e3779b97f4a7c15;
  std::uint64_t sum = 0;
  std::uint64_t position = kPositionStep * static_cast<std::uint64_t>(first + 1);
#pragma omp simd reduction(+ : sum) linear(position : kPositionStep)
  for (Index i = 0; i < count; ++i) {
    Word word = 0;
    std::memcpy(&word, bytes + i * sizeof(Word), sizeof(Word));
    std::uint64_t mixed = word + position;
    mixed = (mixed ^ mixed >> 32) * 0xd6e8feb86659fd93;
    sum += mixed ^ mixed >> 32;
    position += kPositionStep;
  }
  return sum;
}

std::uint64_t sum_numbers(const Elements& numbers, Index first) {
  const auto* const bytes = static_cast<const char*>(numbers.data);
  if (numbers.type == Element::uint8) return sum_words<std::uint8_t>(bytes, numbers.count, first);
  if (numbers.type == Element::float32)
    return sum_words<std::uint32_t>(bytes, numbers.count, first);
  return sum_words<std::uint64_t>(bytes, numbers.count, first);
}

}  // namespace gramtile::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gramtile {

HWY_EXPORT(sum_numbers);

std::uint64_t mixed_sum(const Elements& numbers, Index first) {
  return HWY_DYNAMIC_DISPATCH(sum_numbers)(numbers, first);
}

}  // namespace gramtile
#endif
