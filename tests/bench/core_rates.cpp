// Prints, as JSON, how many of some simple operations one core does in a second, with its widest
// vectors. The benchmark's limits come from these. It shares no code with gramtile.
#include <algorithm>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <random>
#include <vector>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core_rates.cpp"
#include <hwy/foreach_target.h>

#include <hwy/aligned_allocator.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace rates::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::ScalableTag<double> kDoubles;
constexpr hn::ScalableTag<std::uint16_t> kShorts;
constexpr std::size_t kRowLength = 20000;

/// Keeps the compiler from dropping the work that went into this memory.
void keep(const void* memory) { asm volatile("" : : "r"(memory) : "memory"); }

/// Repeats `work`, which is `operations` of them, for a fifth of a second.
template <class Work>
double rate(std::size_t operations, const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  std::chrono::duration<double> passed{};
  std::size_t done = 0;
  for (; passed.count() < 0.2; passed = std::chrono::steady_clock::now() - start) {
    work();
    done += operations;
  }
  return static_cast<double>(done) / passed.count();
}

/// Calls `step(total, k)` on `kChains` totals that stay in registers, `steps` times in all.
template <std::size_t kChains, class D, class Step>
double chain_rate(D d, std::size_t steps, const Step& step) {
  const auto results = hwy::AllocateAligned<hn::TFromD<D>>(kChains * hn::Lanes(d));
  return rate(steps * hn::Lanes(d), [&]() HWY_ATTR {
    hn::Vec<D> totals[kChains];  // NOLINT(modernize-avoid-c-arrays)
#pragma GCC unroll 12
    for (std::size_t c = 0; c < kChains; ++c) totals[c] = hn::Set(d, static_cast<hn::TFromD<D>>(c));
    for (std::size_t k = 0; k < steps; k += kChains) {
#pragma GCC unroll 12
      for (std::size_t c = 0; c < kChains; ++c) totals[c] = step(totals[c], k, c);
    }
#pragma GCC unroll 12
    for (std::size_t c = 0; c < kChains; ++c) hn::Store(totals[c], d, &results[c * hn::Lanes(d)]);
    keep(results.get());
  });
}

double flops() {
  const auto half = hn::Set(kDoubles, 0.5);
  // Twelve hide the latency of an FMA.
  return 2 * chain_rate<12>(kDoubles, 120000, [&](auto total, std::size_t, std::size_t) HWY_ATTR {
           return hn::MulAdd(total, half, half);
         });
}

/// Multiplications and additions of 16-bit counts that lie in the first cache.
double short_terms() {
  constexpr std::size_t kVectors = 256;
  const auto counts = hwy::AllocateAligned<std::uint16_t>(2 * kVectors * hn::Lanes(kShorts));
  std::fill_n(counts.get(), 2 * kVectors * hn::Lanes(kShorts), 3);
  keep(counts.get());
  const auto factor = hn::Load(kShorts, counts.get());
  return chain_rate<6>(kShorts, 120000, [&](auto total, std::size_t k, std::size_t c) HWY_ATTR {
    const auto line = hn::Load(kShorts, &counts[(k % kVectors + c) * hn::Lanes(kShorts)]);
    return hn::Add(total, hn::Mul(factor, line));
  });
}

/// Additions at random places of one row of 16-bit sums.
double scatters() {
  std::vector<std::uint16_t> sums(kRowLength);
  std::vector<std::uint32_t> places(kRowLength);
  std::minstd_rand random;
  for (std::uint32_t& place : places) place = static_cast<std::uint32_t>(random() % kRowLength);
  return rate(places.size(), [&] {
#pragma GCC unroll 4
    for (const std::uint32_t place : places) ++sums[place];
    keep(sums.data());
  });
}

/// Doubles stored in one row, which stays in the cache.
double stores() {
  const auto row = hwy::AllocateAligned<double>(kRowLength);
  return rate(kRowLength, [&]() HWY_ATTR {
#pragma GCC unroll 4
    for (std::size_t j = 0; j < kRowLength; j += hn::Lanes(kDoubles))
      hn::Store(hn::Set(kDoubles, 1), kDoubles, &row[j]);
    keep(row.get());
  });
}

void print_rates() {
  std::printf(R"({"flops": %g, "short_terms": %g, "scatters": %g, "stores": %g})"
              "\n",
              flops(), short_terms(), scatters(), stores());
}

}  // namespace rates::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rates {
HWY_EXPORT(print_rates);
void print() { HWY_DYNAMIC_DISPATCH(print_rates)(); }
}  // namespace rates

int main() { rates::print(); }
#endif
