#include "gram/column_index.hpp"

#include <limits>

namespace gramtile {
namespace {

/// Where adding a whole line costs as much as scattering the feature's list.
constexpr double kFrequentShare = 0.05;

}  // namespace

ColumnIndex::ColumnIndex(const Features& columns, Index feature_count)
    : words_(ceil_div(feature_count, 64)) {
  const Buffer<FeatureCount>& entries = columns.rows.values;
  const Index column_count = narrow<std::uint32_t>(columns.rows.size());
  double largest_count = 0;
  for (const auto& [feature, count] : entries) {
    words_[feature / 64].present |= std::uint64_t{1} << feature % 64;
    largest_count = std::max(largest_count, count);
  }
  Index present = 0;
  for (Word& word : words_) {
    word.present_before = std::exchange(present, present + std::popcount(word.present));
  }

  places_.assign(present, Place{});
  Buffer<Index> slots(entries.size());
  for (std::size_t i = 0; i < entries.size(); ++i) {
    slots[i] = slot(entries[i].feature);
    ++places_[slots[i]].size;
  }
  const double frequent_from = kFrequentShare * static_cast<double>(std::max(column_count, kStrip));
  Index posting_count = 0;
  for (Place& place : places_) {
    place.frequent = place.size >= frequent_from;
    place.start =
        place.frequent ? line_count_++ : std::exchange(posting_count, posting_count + place.size);
    place.size = 0;
  }

  if (columns.whole_counts && largest_count <= std::numeric_limits<std::uint16_t>::max()) {
    storage_ = store<std::uint16_t>(columns.rows, slots, posting_count);
  } else {
    storage_ = store<double>(columns.rows, slots, posting_count);
  }
  for (Index first = 0; first < column_count; first += kStrip) {
    const Range strip = Range{0, column_count}.window(first, kStrip);
    largest_selves_.push_back(std::ranges::max(slice(columns.diagonal, strip)));
  }
}

template <class Count>
ColumnIndex::Storage<Count> ColumnIndex::store(const Ragged<FeatureCount>& columns,
                                               std::span<const Index> slots, Index posting_count) {
  const Index strip_size = line_count_ * kStrip;
  Storage<Count> storage{Buffer<Count>(ceil_div(columns.size(), kStrip) * strip_size, Count{0}),
                         Buffer<Posting<Count>>(posting_count)};
  for (Index column = 0; column < columns.size(); ++column) {
    Count* const first_line = storage.lines.data() + column / kStrip * strip_size;
    for (Index i = columns.offsets[column]; i < columns.offsets[column + 1]; ++i) {
      Place& place = places_[slots[i]];
      const auto count = static_cast<Count>(columns.values[i].count);
      if (place.frequent) {
        first_line[place.start * kStrip + column % kStrip] = count;
      } else {
        storage.postings[place.start + place.size++] = {static_cast<std::uint32_t>(column), count};
      }
    }
  }
  return storage;
}

}  // namespace gramtile
