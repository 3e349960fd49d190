// The inner loop of every counting kernel, compiled once for each instruction set.
//
// A tile is summed in the narrowest type that its largest possible value fits: 16 bits for most
// molecules, which puts 16 or 32 entries in a vector. First each row adds up the lines of its
// frequent features, strip by strip, so that a strip stays in the cache for all the rows. Then each
// scatters the lists of its other features. A row becomes doubles only as it is taken.
#include "gram/counting_tiles.hpp"

#include <cmath>
#include <limits>

#include "core/scratch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gram/counting_tiles.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace gramtile::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

constexpr Index kStrip = ColumnIndex::kStrip;

/// Loads as many values as `d` has lanes, as its lane type.
template <class D, class Narrow>
HWY_INLINE hn::Vec<D> load_widened(D d, const Narrow* values) {
  if constexpr (std::is_same_v<hn::TFromD<D>, Narrow>) {
    return hn::LoadU(d, values);
  } else if constexpr (std::is_same_v<hn::TFromD<D>, double>) {
    return hn::PromoteTo(d, load_widened(hn::Rebind<std::int32_t, D>(), values));
  } else {
    return hn::PromoteTo(d, hn::LoadU(hn::Rebind<Narrow, D>(), values));
  }
}

/// Stores 16 bytes of `low`, then 16 of `high`, and so on: interleaving works within such blocks.
template <class D>
HWY_INLINE void store_by_blocks(D d, hn::Vec<D> low, hn::Vec<D> high, std::int32_t* values) {
  constexpr std::size_t kBlock = 4;
  std::array<std::array<std::int32_t, hn::MaxLanes(D())>, 2> halves;
  hn::StoreU(low, d, halves[0].data());
  hn::StoreU(high, d, halves[1].data());
  constexpr std::size_t kBlocks = 2 * hn::MaxLanes(D()) / kBlock;
#pragma GCC unroll 8
  for (std::size_t k = 0; k < kBlocks; ++k)
    std::copy_n(&halves[k % 2][k / 2 * kBlock], kBlock, values + k * kBlock);
}

template <Overlap kOverlap, class Count, class Sum>
class TileSummer {
 public:
  TileSummer(const Ragged<FeatureCount>& features, Range rows, const ColumnIndex& index,
             const ColumnIndex::Storage<Count>& storage, Range columns)
      : index_(index),
        storage_(storage),
        rows_(rows),
        columns_(columns),
        strips_{columns.begin / kStrip, ceil_div(columns.end, kStrip)},
        // The extra cache line keeps the rows of a strip out of each other's cache sets.
        stride_(strips_.size() * kStrip + 64 / Index{sizeof(Sum)}),
        sums_(rows.size() * stride_) {
    look_up(features);
    list_used_lines();
    for (Index strip = strips_.begin; strip < strips_.end; ++strip) sum_strip(strip);
    for (Index r = 0; r < rows.size(); ++r) scatter_row(r);
  }

  void take_row(Index row, std::span<double> values) { widen(row_sums(row - rows_.begin), values); }

 private:
  using Posting = ColumnIndex::Posting<Count>;
  static constexpr bool kVectorised = !std::is_same_v<Sum, WideSum>;
  static constexpr bool kInPairs =
      std::is_same_v<Sum, std::int32_t> && kOverlap == Overlap::product && HWY_TARGET != HWY_SCALAR;

  struct Line {
    std::uint32_t offset;
    Sum count;  ///< In the row.
  };
  struct List {
    const Posting* begin;
    const Posting* end;
    Sum count;  ///< In the row.
  };

  /// A count too large for `Sum` only ever meets zeros in a product, and smaller counts in a
  /// minimum, so capping it changes nothing.
  static Sum capped(double count) {
    if constexpr (sizeof(Sum) < sizeof(double)) {
      count = std::min<double>(count, std::numeric_limits<Sum>::max());
    }
    return static_cast<Sum>(count);
  }

  static Sum overlap(Sum row_count, Count column_count) {
    const Sum other =
        std::is_same_v<Count, double> ? capped(column_count) : static_cast<Sum>(column_count);
    return kOverlap == Overlap::product ? static_cast<Sum>(row_count * other)
                                        : std::min(row_count, other);
  }

  void look_up(const Ragged<FeatureCount>& features) {
    const Range entries{features.offsets[rows_.begin], features.offsets[rows_.end]};
    lines_.values.reserve(entries.size());
    lists_.values.reserve(entries.size());
    // On their own, the cache misses of the search overlap.
    Scratch<ColumnIndex::Place> places(entries.size());
    ColumnIndex::Place* place = places.data();
    for (const FeatureCount& entry : slice(features.values, entries))
      *place++ = index_.find(entry.feature);
    place = places.data();
    for (Index row = rows_.begin; row < rows_.end; ++row) {
      for (const FeatureCount& entry : features[row]) note(*place++, capped(entry.count));
      if (kInPairs && lines_.values.size() % 2 == 1) lines_.values.push_back({0, 0});
      lines_.end_row();
      lists_.end_row();
    }
  }

  void note(ColumnIndex::Place place, Sum count) {
    if (place.is_line())
      return lines_.values.push_back({narrow<std::uint32_t>(place.start() * kStrip), count});
    if (place.size() == 0) return;
    const Posting* const first = storage_.postings.data() + place.start();
    lists_.values.push_back({first, first + place.size(), count});
  }

  void list_used_lines() {
    std::vector<bool> used(index_.line_count());
    for (const Line& line : lines_.values) used[line.offset / kStrip] = true;
    for (Index line = 0; line < index_.line_count(); ++line) {
      if (used[line]) used_lines_.push_back(line * kStrip);
    }
  }

  void sum_strip(Index strip) {
    Sum* const sums = sums_.data() + (strip - strips_.begin) * kStrip;
    const Index strip_size = index_.line_count() * kStrip;
    const Count* const lines = storage_.lines.data() + strip * strip_size;
    const Range ahead{0, strip + 1 < strips_.end ? std::ssize(used_lines_) : 0};
    const Index each = ceil_div(ahead.size(), lines_.size());
    for (Index r = 0; r < lines_.size(); ++r) {
      // The lines are too short for the processor to see a stream, so fetch the next strip's now.
      for (const Index offset : slice(used_lines_, ahead.window(r * each, each))) {
        for (Index j = 0; j < kStrip; j += 64 / sizeof(Count)) {
          __builtin_prefetch(lines + strip_size + offset + j, 0, 2);
        }
      }
      for (Index j = 0; j < kStrip && !ahead.empty(); j += 64 / sizeof(Sum))
        __builtin_prefetch(sums + r * stride_ + kStrip + j, 1, 2);
      if constexpr (kInPairs) {
        sum_pairs_of_lines(lines_[r], lines, sums + r * stride_);
      } else {
        sum_lines(lines_[r], lines, sums + r * stride_);
      }
    }
  }

  static void sum_lines(std::span<const Line> wanted, const Count* lines, WideSum* sums) {
    std::fill_n(sums, kStrip, 0);
    for (const Line& line : wanted) {
      for (Index j = 0; j < kStrip; ++j) sums[j] += overlap(line.count, lines[line.offset + j]);
    }
  }

  template <class Lane>
  static void sum_lines(std::span<const Line> wanted, const Count* lines, Lane* sums) {
    constexpr hn::ScalableTag<Lane> kTag;
    constexpr Index kLanes = hn::MaxLanes(kTag);
    constexpr Index kVectors = std::min<Index>(8, kStrip / kLanes);
    for (Index first = 0; first < kStrip; first += kVectors * kLanes) {
      hn::Vec<decltype(kTag)> totals[kVectors];  // NOLINT(modernize-avoid-c-arrays)
#pragma GCC unroll 8
      for (auto& total : totals) total = hn::Zero(kTag);
      for (const Line& line : wanted) {
        const auto count = hn::Set(kTag, line.count);
#pragma GCC unroll 8
        for (Index v = 0; v < kVectors; ++v) {
          const auto counts = load_widened(kTag, lines + line.offset + first + v * kLanes);
          totals[v] = hn::Add(totals[v], kOverlap == Overlap::product ? hn::Mul(count, counts)
                                                                      : hn::Min(count, counts));
        }
      }
#pragma GCC unroll 8
      for (Index v = 0; v < kVectors; ++v) hn::Store(totals[v], kTag, sums + first + v * kLanes);
    }
  }

  /// One instruction multiplies two lines' 16-bit counts and adds the products, in 32 bits.
  template <class Lane>
  static void sum_pairs_of_lines(std::span<const Line> wanted, const Count* lines, Lane* sums) {
    constexpr hn::ScalableTag<Lane> kWide;
    constexpr hn::Repartition<std::int16_t, decltype(kWide)> kNarrow;
    constexpr Index kLanes = hn::MaxLanes(kNarrow);
    constexpr Index kVectors = 4;
    using Totals = hn::Vec<decltype(kWide)>[kVectors][2];  // NOLINT(modernize-avoid-c-arrays)
    for (Index first = 0; first < kStrip; first += kVectors * kLanes) {
      const auto* const counts = reinterpret_cast<const std::int16_t*>(lines + first);
      Totals low;
      Totals high;
#pragma GCC unroll 4
      for (Index v = 0; v < kVectors; ++v)
        low[v][0] = low[v][1] = high[v][0] = high[v][1] = hn::Zero(kWide);
      for (std::size_t k = 0; k < wanted.size(); k += 2) {
        const auto factors =
            hn::BitCast(kNarrow, hn::Set(kWide, wanted[k].count | wanted[k + 1].count << 16));
#pragma GCC unroll 4
        for (Index v = 0; v < kVectors; ++v) {
          const auto a = hn::Load(kNarrow, counts + wanted[k].offset + v * kLanes);
          const auto b = hn::Load(kNarrow, counts + wanted[k + 1].offset + v * kLanes);
          // Without `hn::`, since the scalar target has no interleaving to name.
          low[v][0] = hn::ReorderWidenMulAccumulate(kWide, InterleaveLower(kNarrow, a, b), factors,
                                                    low[v][0], low[v][1]);
          high[v][0] = hn::ReorderWidenMulAccumulate(kWide, InterleaveUpper(kNarrow, a, b), factors,
                                                     high[v][0], high[v][1]);
        }
      }
#pragma GCC unroll 4
      for (Index v = 0; v < kVectors; ++v) {
        store_by_blocks(kWide, hn::RearrangeToOddPlusEven(low[v][0], low[v][1]),
                        hn::RearrangeToOddPlusEven(high[v][0], high[v][1]),
                        sums + first + v * kLanes);
      }
    }
  }

  Sum* row_sums(Index r) { return sums_.data() + r * stride_ + columns_.begin % kStrip; }

  void scatter_row(Index r) {
    const Index next_row = std::min(r + 1, lists_.size() - 1);
    for (const List& list : lists_[next_row]) __builtin_prefetch(list.begin);
    Sum* const sums = row_sums(r);
    const Range columns = columns_;
    for (auto [next, end, count] : lists_[r]) {
      if (columns.begin > 0) next = first_from(next, end, columns.begin);
      if (next != end && end[-1].column >= columns.end) end = first_from(next, end, columns.end);
      scatter({next, end}, count, sums, columns.begin);
    }
  }

  static void scatter(std::span<const Posting> postings, Sum count, Sum* sums, Index first_column) {
    constexpr std::size_t kAtOnce = 4;
    for (; postings.size() >= kAtOnce; postings = postings.subspan(kAtOnce)) {
      __builtin_prefetch(postings.data() + 8 * kAtOnce);
      // Loaded before any sum is stored, or each would wait in case the last store has changed it.
      std::array<Index, kAtOnce> places;
      std::array<Sum, kAtOnce> terms;
#pragma GCC unroll 4
      for (std::size_t k = 0; k < kAtOnce; ++k) {
        places[k] = postings[k].column - first_column;
        terms[k] = overlap(count, postings[k].count);
      }
#pragma GCC unroll 4
      for (std::size_t k = 0; k < kAtOnce; ++k) sums[places[k]] += terms[k];
    }
    for (const Posting& posting : postings)
      sums[posting.column - first_column] += overlap(count, posting.count);
  }

  static const Posting* first_from(const Posting* begin, const Posting* end, Index column) {
    return std::ranges::lower_bound(begin, end, column, {}, &Posting::column);
  }

  static void widen(const Sum* sums, std::span<double> row) {
    Index j = 0;
    if constexpr (kVectorised) {
      constexpr hn::ScalableTag<double> kTag;
      constexpr Index kLanes = hn::MaxLanes(kTag);
      const Index whole = std::ssize(row) / kLanes * kLanes;
      double* const values = row.data();
#pragma GCC unroll 4
      for (; j < whole; j += kLanes) hn::StoreU(load_widened(kTag, sums + j), kTag, values + j);
    }
    for (; j < std::ssize(row); ++j) row[j] = static_cast<double>(sums[j]);
  }

  const ColumnIndex& index_;
  const ColumnIndex::Storage<Count>& storage_;
  Range rows_;
  Range columns_;
  Range strips_;
  Index stride_;
  Scratch<Sum> sums_;
  Ragged<Line> lines_;
  Ragged<List> lists_;
  std::vector<Index> used_lines_;
};

template <Overlap kOverlap, class Count>
TileRows open_narrowest(const Features& features, Range rows, const ColumnIndex& index,
                        const ColumnIndex::Storage<Count>& storage, Range columns) {
  const double row_self = std::ranges::max(slice(features.diagonal, rows));
  const double column_self =
      index.largest_self({columns.begin / kStrip, ceil_div(columns.end, kStrip)});
  // No entry, and no partial sum, can be larger. The margins below cover its rounding.
  const double bound = kOverlap == Overlap::product ? std::sqrt(row_self * column_self)
                                                    : std::min(row_self, column_self);
  const auto open_as = [&]<class Sum>(Sum /*type*/) HWY_ATTR -> TileRows {
    using Summer = TileSummer<kOverlap, Count, Sum>;
    return std::bind_front(&Summer::take_row,
                           std::make_shared<Summer>(features.rows, rows, index, storage, columns));
  };
  if constexpr (std::is_same_v<Count, std::uint16_t>) {
    if (bound < 0x1p16 - 0.5) return open_as(std::uint16_t{});
    // Products in pairs are of signed 16-bit counts, whose squares are below 2³⁰.
    const double largest =
        kOverlap == Overlap::product ? 2 * std::max(row_self, column_self) : bound;
    if (largest < 0x1p31 - 0.5) return open_as(std::int32_t{});
  }
  return bound < 0x1p52 || !features.whole_counts ? open_as(double{}) : open_as(WideSum{});
}

TileRows open_tile(const Features& features, Range rows, const ColumnIndex& index, Range columns,
                   Overlap overlap) {
  const auto open_from = [&](const auto& storage) HWY_ATTR {
    return overlap == Overlap::product
               ? open_narrowest<Overlap::product>(features, rows, index, storage, columns)
               : open_narrowest<Overlap::minimum>(features, rows, index, storage, columns);
  };
  return std::visit(open_from, index.storage());
}

}  // namespace gramtile::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gramtile {

HWY_EXPORT(open_tile);

TileRows open_counting_tile(const Features& features, Range rows, const ColumnIndex& index,
                            Range columns, Overlap overlap) {
  return HWY_DYNAMIC_DISPATCH(open_tile)(features, rows, index, columns, overlap);
}

}  // namespace gramtile
#endif
