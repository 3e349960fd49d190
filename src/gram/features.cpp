#include "gram/features.hpp"

#include <bit>

#include "core/threads.hpp"
#include "gram/key_table.hpp"

namespace gramtile {
namespace {

/// Counts the features of one thread's samples, under numbers of its own.
class FeatureCounter final : public FeatureSink {
 public:
  void add(std::span<const Key> keys) override {
    tally(keys, [](std::size_t /*i*/) { return 1.0; });
  }
  void add(std::span<const Key> keys, std::span<const double> weights) override {
    tally(keys, [&](std::size_t i) { return weights[i]; });
  }

  void end_sample() {
    for (const Index number : present_) {
      // Weights that cancel on the way list a feature twice, or leave it at nothing.
      if (tallies_[number] != 0)
        rows_.values.push_back({number, std::exchange(tallies_[number], 0)});
    }
    present_.clear();
    rows_.end_row();
  }

  [[nodiscard]] const Buffer<Key>& keys() const { return table_.keys(); }
  [[nodiscard]] const Ragged<FeatureCount>& rows() const { return rows_; }

 private:
  template <class Weight>
  void tally(std::span<const Key> keys, const Weight& weight) {
    numbers_.resize(keys.size());
    table_.insert(keys, numbers_.data());
    tallies_.resize(table_.size(), 0);
    std::size_t seen = present_.size();
    present_.resize(seen + keys.size());
    for (std::size_t i = 0; i < keys.size(); ++i) {
      // Whether a feature is new to the sample is a coin toss, so this avoids the branch.
      double& count = tallies_[numbers_[i]];
      present_[seen] = numbers_[i];
      seen += static_cast<std::size_t>(std::bit_cast<std::uint64_t>(count) == 0);
      count += weight(i);
    }
    present_.resize(seen);
  }

  KeyTable table_;
  Buffer<Index> numbers_;
  Buffer<double> tallies_;  ///< By number, for the present sample.
  Buffer<Index> present_;   ///< The numbers that have a tally.
  Ragged<FeatureCount> rows_;
};

/// Where each of `parts` runs of samples that hold about as much starts, and where the last ends.
std::vector<Index> balanced_runs(const Samples& samples, Index parts) {
  std::vector<Index> before = indices({0, samples.local_size() + 1});
  for (Index& size : before) {
    size += samples.graphs.labels.offsets[size] + samples.vectors.offsets[size] +
            samples.strings.offsets[size];
  }
  std::vector<Index> starts = indices({0, parts + 1});
  for (Index& start : starts)
    start = std::ranges::lower_bound(before, before.back() * start / parts) - before.begin();
  return starts;
}

double sum_of_squares(std::span<const FeatureCount> row) {
  double sum = 0;
  for (const FeatureCount& entry : row) sum += entry.count * entry.count;
  return sum;
}

}  // namespace

double self_similarity(std::span<const FeatureCount> row, Overlap overlap) {
  WideSum sum = 0;
  for (const FeatureCount& entry : row) {
    const auto count = static_cast<std::uint64_t>(static_cast<Index>(entry.count));
    sum += overlap == Overlap::product ? WideSum{count} * count : WideSum{count};
  }
  return static_cast<double>(sum);
}

Features count_features(const Communicator& comm, const Kernel::Counting& kernel,
                        const Samples& samples, const Numbering& numbering) {
  std::vector<FeatureCounter> counters(thread_count());
  const std::vector<Index> starts = balanced_runs(samples, std::ssize(counters));
  comm.together([&] {
    parallel_for(std::ssize(counters), [&](Index part, int /*thread*/) {
      FeatureCounter counter;  // on this thread's stack, so that threads share no cache line
      for (Index i = starts[part]; i < starts[part + 1]; ++i) {
        kernel.features->count(samples[i], counter);
        counter.end_sample();
      }
      counters[part] = std::move(counter);
    });
  });

  Buffer<Key> keys;
  std::size_t entries = 0;
  for (const FeatureCounter& counter : counters) {
    keys.insert(keys.end(), counter.keys().begin(), counter.keys().end());
    entries += counter.rows().values.size();
  }
  const Buffer<Index> all_numbers = numbering(keys);

  Features features{.whole_counts = kernel.features->whole_counts()};
  features.rows.values.reserve(entries);
  const Index* numbers = all_numbers.data();
  for (const FeatureCounter& counter : counters) {
    for (Index i = 0; i < counter.rows().size(); ++i) {
      features.diagonal.push_back(features.whole_counts
                                      ? self_similarity(counter.rows()[i], kernel.overlap)
                                      : sum_of_squares(counter.rows()[i]));
      for (const auto& [own_number, count] : counter.rows()[i]) {
        if (numbers[own_number] >= 0) features.rows.values.push_back({numbers[own_number], count});
      }
      features.rows.end_row();
    }
    numbers += counter.keys().size();
  }
  return features;
}

}  // namespace gramtile
