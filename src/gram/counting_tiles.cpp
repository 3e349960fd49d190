// The inner loop of every counting kernel, compiled once for each instruction set.
//
// A tile is summed in the narrowest type that its largest possible value fits: 16 bits for most
// molecules, which puts 16 or 32 entries in a vector. First each row adds up the lines of its
// frequent features, strip by strip, so that a strip stays in the cache for all the rows. Then each
// row scatters the lists of its other features, and is widened into the tile.
#include "gram/counting_tiles.hpp"

#include <cmath>
#include <limits>

#include "core/scratch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gram/counting_tiles.cpp"
#include <hwy/foreach_target.h>

#include <hwy/cache_control.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace gramtile::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

constexpr Index kStrip = ColumnIndex::kStrip;
/// The strips that are summed before they are written out: their sums stay in the second cache.
constexpr Index kPassStrips = 16;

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

template <Overlap kOverlap, class Count, class Sum>
class TileSummer {
 public:
  TileSummer(const ColumnIndex& index, const ColumnIndex::Storage<Count>& storage, Range columns)
      : index_(index),
        storage_(storage),
        columns_(columns),
        strips_{columns.begin / kStrip, ceil_div(columns.end, kStrip)} {}

  void fill(const Ragged<FeatureCount>& rows, Index first_row, const Tile& tile) {
    for (Index r = 0; r < tile.rows; ++r) look_up(rows[first_row + r]);
    list_used_lines();
    open_counts_ = sizes_of(lists_.offsets);

    // The extra cache line keeps the rows of a strip out of each other's cache sets.
    const Index stride = std::min(strips_.size(), kPassStrips) * kStrip + 64 / Index{sizeof(Sum)};
    Scratch<Sum> sums(tile.rows * stride);
    for (Index first = strips_.begin; first < strips_.end; first += kPassStrips) {
      const Range strips = strips_.window(first, kPassStrips);
      for (Index strip = strips.begin; strip < strips.end; ++strip) {
        sum_strip(strip, sums.data() + (strip - first) * kStrip, stride);
      }
      const Range columns{std::max(first * kStrip, columns_.begin),
                          std::min(strips.end * kStrip, columns_.end)};
      for (Index r = 0; r < tile.rows; ++r) {
        Sum* const row = sums.data() + r * stride + columns.begin % kStrip;
        scatter_row(r, columns, row);
        widen(row, tile.row(r).subspan(columns.begin - columns_.begin, columns.size()),
              tile.bypass_cache);
      }
    }
    if (tile.bypass_cache) hwy::FlushStream();
  }

 private:
  using Posting = ColumnIndex::Posting<Count>;
  static constexpr bool kVectorised = !std::is_same_v<Sum, WideSum>;

  struct Line {
    Index offset;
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

  void look_up(std::span<const FeatureCount> row) {
    for (const auto& [feature, count] : row) {
      const ColumnIndex::Place place = index_.find(feature);
      if (place.frequent) {
        lines_.values.push_back({place.start * kStrip, capped(count)});
      } else if (place.size > 0) {
        const Posting* begin = storage_.postings.data() + place.start;
        const Posting* const end = begin + place.size;
        __builtin_prefetch(begin);
        if (columns_.begin > 0) {
          begin = std::ranges::lower_bound(begin, end, columns_.begin, {}, &Posting::column);
        }
        lists_.values.push_back({begin, end, capped(count)});
      }
    }
    lines_.end_row();
    lists_.end_row();
  }

  void list_used_lines() {
    std::vector<bool> used(index_.line_count());
    for (const Line& line : lines_.values) used[line.offset / kStrip] = true;
    for (Index line = 0; line < index_.line_count(); ++line) {
      if (used[line]) used_lines_.push_back(line * kStrip);
    }
  }

  void sum_strip(Index strip, Sum* sums, Index stride) const {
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
      sum_lines(lines_[r], lines, sums + r * stride);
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

  /// Adds the postings that lie in `columns`, and leaves each list at its next one.
  void scatter_row(Index r, Range columns, Sum* row) {
    if (r + 1 < lists_.size()) {
      for (const List& list : open_lists(r + 1)) __builtin_prefetch(list.begin);
    }
    // Most lists are short, so those that are used up make way for the passes that follow.
    const std::span<List> lists = open_lists(r);
    Index kept = 0;
    for (List list : lists) {
      for (; list.begin != list.end && list.begin->column < columns.end; ++list.begin) {
        row[list.begin->column - columns.begin] += overlap(list.count, list.begin->count);
      }
      lists[kept] = list;
      kept += list.begin != list.end ? 1 : 0;
    }
    open_counts_[r] = kept;
  }

  std::span<List> open_lists(Index r) { return lists_[r].first(open_counts_[r]); }

  static void widen(const Sum* sums, std::span<double> row, bool bypass_cache) {
    Index j = 0;
    if constexpr (kVectorised) {
      constexpr hn::ScalableTag<double> kTag;
      constexpr Index kLanes = hn::MaxLanes(kTag);
      const auto aligned = [&] {
        return reinterpret_cast<std::uintptr_t>(row.data() + j) % (kLanes * sizeof(double)) == 0;
      };
      for (; j < std::ssize(row) && !aligned(); ++j) row[j] = static_cast<double>(sums[j]);
      for (; bypass_cache && j + kLanes <= std::ssize(row); j += kLanes) {
        hn::Stream(load_widened(kTag, sums + j), kTag, row.data() + j);
      }
      for (; j + kLanes <= std::ssize(row); j += kLanes) {
        hn::Store(load_widened(kTag, sums + j), kTag, row.data() + j);
      }
    }
    for (; j < std::ssize(row); ++j) row[j] = static_cast<double>(sums[j]);
  }

  const ColumnIndex& index_;
  const ColumnIndex::Storage<Count>& storage_;
  Range columns_;
  Range strips_;
  Ragged<Line> lines_;
  Ragged<List> lists_;
  std::vector<Index> open_counts_;  ///< How many of a row's lists still have postings.
  std::vector<Index> used_lines_;
};

template <Overlap kOverlap, class Count>
void fill_in_narrowest(const Features& rows, Index first_row, const ColumnIndex& index,
                       const ColumnIndex::Storage<Count>& storage, Index first_column,
                       const Tile& tile) {
  const Range columns{first_column, first_column + tile.columns};
  const double row_self =
      std::ranges::max(slice(rows.diagonal, {first_row, first_row + tile.rows}));
  const double column_self =
      index.largest_self({columns.begin / kStrip, ceil_div(columns.end, kStrip)});
  // No entry, and no partial sum, can be larger. The margins below cover its rounding.
  const double bound = kOverlap == Overlap::product ? std::sqrt(row_self * column_self)
                                                    : std::min(row_self, column_self);
  const auto fill_as = [&]<class Sum>(Sum /*type*/) HWY_ATTR {
    TileSummer<kOverlap, Count, Sum>(index, storage, columns).fill(rows.rows, first_row, tile);
  };
  if constexpr (std::is_same_v<Count, std::uint16_t>) {
    if (bound < 0x1p16 - 0.5) return fill_as(std::uint16_t{});
    if (bound < 0x1p31 - 0.5) return fill_as(std::int32_t{});
  }
  return bound < 0x1p52 || !rows.whole_counts ? fill_as(double{}) : fill_as(WideSum{});
}

void fill_tile(const Features& rows, Index first_row, const ColumnIndex& columns,
               Index first_column, Overlap overlap, const Tile& tile) {
  const auto fill_from = [&](const auto& storage) HWY_ATTR {
    if (overlap == Overlap::product) {
      fill_in_narrowest<Overlap::product>(rows, first_row, columns, storage, first_column, tile);
    } else {
      fill_in_narrowest<Overlap::minimum>(rows, first_row, columns, storage, first_column, tile);
    }
  };
  std::visit(fill_from, columns.storage());
}

}  // namespace gramtile::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gramtile {

HWY_EXPORT(fill_tile);

void fill_counting_tile(const Features& rows, Index first_row, const ColumnIndex& columns,
                        Index first_column, Overlap overlap, const Tile& tile) {
  if (tile.rows == 0 || tile.columns == 0) return;
  HWY_DYNAMIC_DISPATCH(fill_tile)(rows, first_row, columns, first_column, overlap, tile);
}

}  // namespace gramtile
#endif
