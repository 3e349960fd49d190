#include "gram/features.hpp"

#include "core/threads.hpp"
#include "gram/key_table.hpp"

namespace gramtile {
namespace {

/// Counts the features of one thread's samples, under numbers of its own.
class FeatureCounter final : public FeatureSink {
 public:
  void add(std::span<const Key> keys) override {
    numbers_.resize(keys.size());
    table_.insert(keys, numbers_.data());
    tallies_.resize(table_.size(), 0);
    std::size_t seen = present_.size();
    present_.resize(seen + keys.size());
    for (const Index number : numbers_) {
      // Whether a feature is new to the sample is a coin toss, so this avoids the branch.
      present_[seen] = number;
      seen += tallies_[number]++ == 0 ? 1 : 0;
    }
    present_.resize(seen);
  }

  void end_sample() {
    for (const Index number : present_) {
      rows_.values.push_back({number, static_cast<double>(std::exchange(tallies_[number], 0))});
    }
    present_.clear();
    rows_.end_row();
  }

  [[nodiscard]] const Buffer<Key>& keys() const { return table_.keys(); }
  [[nodiscard]] const Ragged<FeatureCount>& rows() const { return rows_; }

 private:
  KeyTable table_;
  Buffer<Index> numbers_;
  Buffer<Index> tallies_;  ///< By number, for the present sample.
  Buffer<Index> present_;  ///< The numbers that have a tally.
  Ragged<FeatureCount> rows_;
};

/// One of `parts` runs of samples that have about the same number of vertices.
Range balanced_run(const Graphs& graphs, Index part, Index parts) {
  const std::vector<Index>& before = graphs.labels.offsets;
  const auto start = [&](Index i) {
    if (i == parts) return graphs.labels.size();
    return std::ranges::lower_bound(before, before.back() * i / parts) - before.begin();
  };
  return {start(part), start(part + 1)};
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
  comm.together([&] {
    parallel_for(std::ssize(counters), [&](Index part, int /*thread*/) {
      FeatureCounter counter;  // on this thread's stack, so that threads share no cache line
      for (const Index i : indices(balanced_run(samples.graphs, part, std::ssize(counters)))) {
        kernel.features->count(samples.graphs[i], counter);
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

  Features features;
  features.rows.values.reserve(entries);
  const Index* numbers = all_numbers.data();
  for (const FeatureCounter& counter : counters) {
    for (Index i = 0; i < counter.rows().size(); ++i) {
      features.diagonal.push_back(self_similarity(counter.rows()[i], kernel.overlap));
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
