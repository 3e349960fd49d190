#include "gram/column_index.hpp"

#include <limits>
#include "core/errors.hpp"
#include "core/text.hpp"
#include "core/threads.hpp"

namespace gramtile {
namespace {

/// From one column in so many, adding a whole line costs less than scattering the feature's list.
constexpr Index kColumnsForEachPosting = 20;

}  // namespace

ColumnIndex::ColumnIndex(const Features& columns, Index feature_count) {
  const Range all{0, columns.rows.size()};
  if (all.end >= Place::kLine)
    refuse("a rank cannot compare with {}; use more ranks", counted(all.end, "sample"));
  const Index entries = std::ssize(columns.rows.values);
  places_.resize(feature_count <= entries ? feature_count
                                          : mark_present(columns.rows.values, feature_count));

  // Each part has a place for every feature, and together they take no more room than the entries.
  std::vector<Part> parts(
      std::clamp<Index>(entries / (std::ssize(places_) + 1), 1, thread_count()));
  parallel_for(std::ssize(parts), [&](Index k, int /*thread*/) {
    const Range strips = Range{0, ceil_div(all.end, kStrip)}.piece(k, std::ssize(parts));
    parts[k].columns = all.window(strips.begin * kStrip, strips.size() * kStrip);
    count(columns.rows, parts[k]);
  });
  const Index posting_count =
      lay_out(parts, ceil_div(std::max(all.end, kStrip), kColumnsForEachPosting));

  const auto is_narrow = [](const Part& part) {
    return part.largest_count <= std::numeric_limits<std::uint16_t>::max();
  };
  if (columns.whole_counts && std::ranges::all_of(parts, is_narrow)) {
    storage_ = store<std::uint16_t>(columns.rows, parts, posting_count);
  } else {
    storage_ = store<double>(columns.rows, parts, posting_count);
  }
  for (Index first = 0; first < all.end; first += kStrip)
    largest_selves_.push_back(std::ranges::max(slice(columns.diagonal, all.window(first, kStrip))));
}

// Returns how many features are present.
Index ColumnIndex::mark_present(std::span<const FeatureCount> entries, Index feature_count) {
  words_.resize(ceil_div(feature_count, 64));
  for (const auto& [feature, count] : entries)
    words_[feature / 64].present |= std::uint64_t{1} << feature % 64;
  Index present = 0;
  for (Word& word : words_)
    word.present_before = std::exchange(present, present + std::popcount(word.present));
  return present;
}

void ColumnIndex::count(const Ragged<FeatureCount>& columns, Part& part) const {
  part.places.assign(places_.size(), Place{});
  double largest = 0;
  const Range entries{columns.offsets[part.columns.begin], columns.offsets[part.columns.end]};
  for (const auto& [feature, count] : slice(columns.values, entries)) {
    part.places[slot(feature)].grow();
    largest = std::max(largest, count);
  }
  part.largest_count = largest;
}

// Features that at least `line_from` columns have get a line. Returns the number of postings.
Index ColumnIndex::lay_out(std::span<Part> parts, Index line_from) {
  Index posting_count = 0;
  for (std::size_t i = 0; i < places_.size(); ++i) {
    Index size = 0;
    for (Part& part : parts)
      size += std::exchange(part.places[i], {posting_count + size, 0}).size();
    if (size < line_from) {
      places_[i] = {std::exchange(posting_count, posting_count + size), size};
    } else {
      places_[i] = {line_count_++, Place::kLine};
      for (Part& part : parts) part.places[i] = places_[i];
    }
  }
  return posting_count;
}

template <class Count>
ColumnIndex::Storage<Count> ColumnIndex::store(const Ragged<FeatureCount>& columns,
                                               std::span<Part> parts, Index posting_count) const {
  const Index strip_size = line_count_ * kStrip;
  Storage<Count> storage{Buffer<Count>(ceil_div(columns.size(), kStrip) * strip_size),
                         Buffer<Posting<Count>>(posting_count)};
  parallel_for(std::ssize(parts), [&](Index k, int /*thread*/) {
    Part& part = parts[k];
    for (Index column = part.columns.begin; column < part.columns.end; ++column) {
      Count* const strip = storage.lines.data() + column / kStrip * strip_size;
      if (column % kStrip == 0) std::fill_n(strip, strip_size, Count{0});
      for (const auto& [feature, count] : columns[column]) {
        Place& place = part.places[slot(feature)];
        if (place.is_line()) {
          strip[place.start() * kStrip + column % kStrip] = static_cast<Count>(count);
        } else {
          storage.postings[place.start()] = {static_cast<std::uint32_t>(column),
                                             static_cast<Count>(count)};
          place.advance();
        }
      }
    }
  });
  return storage;
}

}  // namespace gramtile
