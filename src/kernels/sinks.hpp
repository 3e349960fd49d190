// Helpers for feature maps that give their features one by one, or that wrap another map.
#pragma once

#include <utility>
#include <vector>

#include "kernels/feature_map.hpp"

namespace gramtile {

/// Passes features on in batches, which is how a sink is fast. Call `flush` at the end.
class FeatureBatch {
 public:
  explicit FeatureBatch(FeatureSink& sink) : sink_(sink) {}

  void add(const Key& key, double weight) {
    if (weight == 0) return;
    keys_[size_] = key;
    weights_[size_] = weight;
    if (++size_ == kCapacity) flush();
  }
  void flush() {
    sink_.add({keys_.data(), size_}, {weights_.data(), size_});
    size_ = 0;
  }

 private:
  static constexpr std::size_t kCapacity = 256;

  FeatureSink& sink_;
  std::array<Key, kCapacity> keys_;
  std::array<double, kCapacity> weights_{};
  std::size_t size_ = 0;
};

/// A sink that calls visit(key, weight) for each feature.
template <class Visit>
class VisitingSink final : public FeatureSink {
 public:
  explicit VisitingSink(Visit visit) : visit_(std::move(visit)) {}

  void add(std::span<const Key> keys) override {
    for (const Key& key : keys) visit_(key, 1.0);
  }
  void add(std::span<const Key> keys, std::span<const double> weights) override {
    for (std::size_t i = 0; i < keys.size(); ++i) visit_(keys[i], weights[i]);
  }

 private:
  Visit visit_;
};

/// A feature may be visited several times, with weights that add up.
template <class Visit>
void visit_features(const FeatureMap& map, const Sample& sample, Visit visit) {
  VisitingSink<Visit> sink(std::move(visit));
  map.count(sample, sink);
}

using KeyedCounts = std::vector<std::pair<Key, double>>;

/// Sorts by key, and adds up the counts of equal keys.
inline void merge_counts(KeyedCounts& counts) {
  std::ranges::stable_sort(counts, {}, &KeyedCounts::value_type::first);
  std::size_t kept = 0;
  for (const auto& [key, count] : counts) {
    if (kept > 0 && counts[kept - 1].first == key) {
      counts[kept - 1].second += count;
    } else {
      counts[kept++] = {key, count};
    }
  }
  counts.resize(kept);
}

/// Each feature of a sample once, in the order of the keys.
inline KeyedCounts counts_of(const FeatureMap& map, const Sample& sample) {
  KeyedCounts counts;
  visit_features(map, sample,
                 [&](const Key& key, double count) { counts.emplace_back(key, count); });
  merge_counts(counts);
  return counts;
}

}  // namespace gramtile
