#include "gram/counting_tiles.hpp"

#include <gtest/gtest.h>

#include "core/random.hpp"
#include "core/simd.hpp"
#include "core/threads.hpp"

namespace gramtile {
namespace {

constexpr Index kTestFeatures = 150;

/// A few frequent features and many rare ones, with counts up to `largest`.
Features skewed_features(Index samples, Index largest, Overlap overlap, std::uint64_t seed) {
  Features features;
  for (Index i = 0; i < samples; ++i) {
    Random random(seed, i);
    for (Index feature = 0; feature < kTestFeatures; ++feature) {
      if (!random.chance(feature < 6 ? 0.7 : 0.015)) continue;
      features.rows.values.push_back({feature, static_cast<double>(1 + random.below(largest))});
    }
    features.rows.end_row();
    features.diagonal.push_back(self_similarity(features.rows[i], overlap));
  }
  return features;
}

double exact_entry(std::span<const FeatureCount> x, std::span<const FeatureCount> y,
                   Overlap overlap) {
  WideSum sum = 0;
  for (const FeatureCount& a : x) {
    for (const FeatureCount& b : y) {
      if (a.feature != b.feature) continue;
      const auto left = static_cast<WideSum>(a.count);
      const auto right = static_cast<WideSum>(b.count);
      sum += overlap == Overlap::product ? left * right : std::min(left, right);
    }
  }
  return static_cast<double>(sum);
}

void expect_exact_tile(const Features& rows, const Features& columns, Range window, Overlap overlap,
                       Index feature_count = kTestFeatures) {
  // One column more than the tile has, which must stay as it is.
  Table expected(rows.rows.size(), window.size() + 1, -1);
  for (Index i = 0; i < expected.rows(); ++i) {
    for (Index j = 0; j < window.size(); ++j) {
      expected(i, j) = exact_entry(rows.rows[i], columns.rows[window.begin + j], overlap);
    }
  }
  const ColumnIndex index(columns, feature_count);
  const TileSource source([&](Range down, Range across) {
    return open_counting_tile(rows, down, index, across, overlap);
  });
  for (const std::string& name : instruction_sets()) {
    use_instruction_set(name);
    EXPECT_EQ(instruction_set(), name);
    Table tile(expected.rows(), expected.columns(), -1);
    source.fill(0, window.begin, tile_of(tile).part({0, tile.rows()}, {0, window.size()}));
    EXPECT_TRUE(std::ranges::equal(tile.values(), expected.values())) << name;
  }
  use_instruction_set(instruction_sets().front());
}

}  // namespace

TEST(CountingTiles, AreExactAtEveryMagnitudeOnEveryInstructionSet) {
  const std::array<Index, 7> magnitudes{3, 200, 9000, 65535, 70000, Index{1} << 27, Index{1} << 52};
  for (const Overlap overlap : {Overlap::product, Overlap::minimum}) {
    for (const Index row_largest : magnitudes) {
      for (const Index column_largest : magnitudes) {
        SCOPED_TRACE(testing::Message() << row_largest << " against " << column_largest);
        expect_exact_tile(skewed_features(5, row_largest, overlap, 1),
                          skewed_features(300, column_largest, overlap, 2), {0, 300}, overlap);
      }
    }
  }
}

TEST(CountingTiles, AreExactAtTheEdgeOfEachAccumulator) {
  const std::vector<std::vector<double>> edges{{255},
                                               {255, 22, 5, 1},
                                               {256},
                                               {65535},
                                               {65535, 1},
                                               {46340, 296, 20, 5, 2, 1, 1},
                                               {32767},
                                               {32767, 255, 22, 4, 2, 2, 1},
                                               {32768},
                                               {32768, 32768},
                                               {46341},
                                               {0x1p26},
                                               {0x1p26, 0x1p26, 1, 1, 1},
                                               {0x1p53, 1, 1, 1}};
  for (const Overlap overlap : {Overlap::product, Overlap::minimum}) {
    for (const std::vector<double>& counts : edges) {
      // Alone, a sample's features are rare; among eight of its kind, they are frequent.
      for (const Index copies : {1, 8}) {
        Features same;
        for (Index i = 0; i < copies; ++i) {
          for (Index k = 0; k < std::ssize(counts); ++k) same.rows.values.push_back({k, counts[k]});
          same.rows.end_row();
          same.diagonal.push_back(self_similarity(same.rows[i], overlap));
        }
        SCOPED_TRACE(testing::PrintToString(counts));
        expect_exact_tile(same, same, {0, copies}, overlap);
      }
    }
  }
}

TEST(CountingTiles, AreExactHoweverTheIndexIsBuilt) {
  const int usual_threads = thread_count();
  for (const int threads : {1, 2, 5}) {
    set_thread_count(threads);
    for (const Index largest : {9, 3000}) {
      const Features rows = skewed_features(6, largest, Overlap::product, 5);
      for (const Index size : {1, 129, 700}) {
        const Features columns = skewed_features(size, largest, Overlap::product, 6);
        // With more features than entries, the index keeps places for those present alone.
        for (const Index feature_count : {kTestFeatures, Index{100'000}})
          expect_exact_tile(rows, columns, {0, size}, Overlap::product, feature_count);
      }
    }
  }
  set_thread_count(usual_threads);
}

TEST(CountingTiles, TakeAnyWindowOfColumns) {
  const Features rows = skewed_features(7, 9, Overlap::product, 3);
  const Features columns = skewed_features(9000, 9, Overlap::product, 4);
  for (const Range window :
       {Range{0, 0}, {0, 1}, {127, 129}, {128, 256}, {5, 8999}, {4100, 9000}, {8999, 9000}}) {
    expect_exact_tile(rows, columns, window, Overlap::product);
  }
}

}  // namespace gramtile
