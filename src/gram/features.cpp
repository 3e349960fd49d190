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

  void drop_sample() {
    for (const Index number : std::exchange(present_, {})) tallies_[number] = 0;
  }

  [[nodiscard]] std::size_t bytes() const {
    return rows_.values.size() * sizeof(FeatureCount) + keys().size() * 3 * sizeof(Key);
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

/// What a pairwise kernel made of one thread's samples.
struct PreparedRun {
  void end_sample() {
    diagonal.resize(prepared.size() + 1, 0);
    prepared.end_row();
  }
  void drop_sample() { prepared.values.resize(prepared.offsets.back()); }
  [[nodiscard]] std::size_t bytes() const { return prepared.values.size(); }

  Ragged<std::byte> prepared;
  Buffer<double> diagonal;
};

/// Gives each thread a run of the samples, and a `Result` to add them to. Collective.
template <class Result, class Add>
std::vector<Result> map_runs(Job& job, const Samples& samples, UnfitSamples& unfit,
                             const Add& add) {
  constexpr std::size_t kBytesBetweenLooks = std::size_t{8} << 20;
  std::vector<Result> results(thread_count());
  std::vector<UnfitSamples> failures(results.size());
  const std::vector<Index> starts = balanced_runs(samples, std::ssize(results));
  job.comm().together([&] {
    parallel_for(std::ssize(results), [&](Index part, int /*thread*/) {
      Result result;  // on this thread's stack, so that threads share no cache line
      std::size_t watched = 0;
      for (Index i = starts[part]; i < starts[part + 1]; ++i) {
        try {
          add(samples[i], result);
        } catch (const UnfitSample& failure) {
          failures[part].emplace(i, failure);
          result.drop_sample();
        }
        result.end_sample();
        if (result.bytes() < watched + kBytesBetweenLooks) continue;
        // All that the threads have made is copied once more.
        watched = result.bytes();
        job.watch_memory(static_cast<double>(watched * results.size()),
                         "holding the kernel's features");
      }
      results[part] = std::move(result);
    });
  });
  for (UnfitSamples& some : failures) unfit.merge(some);
  return results;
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

Features count_features(Job& job, const Kernel::Counting& kernel, const Samples& samples,
                        const Numbering& numbering, UnfitSamples& unfit) {
  const std::vector<FeatureCounter> counters = map_runs<FeatureCounter>(
      job, samples, unfit, [&](const Sample& sample, FeatureCounter& counter) {
        kernel.features->count(sample, counter);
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

Features prepare_samples(Job& job, const PairwiseKernel& kernel, const Samples& samples,
                         UnfitSamples& unfit) {
  const auto prepare = [&](const Sample& sample, PreparedRun& run) {
    kernel.prepare(sample, run.prepared.values);
    const Packed own = Packed(run.prepared.values).subspan(run.prepared.offsets.back());
    run.diagonal.push_back(kernel.value(own, own));
  };
  Features features{.form = Features::Form::prepared};
  for (const PreparedRun& run : map_runs<PreparedRun>(job, samples, unfit, prepare)) {
    features.prepared.append(run.prepared);
    features.diagonal.insert(features.diagonal.end(), run.diagonal.begin(), run.diagonal.end());
  }
  return features;
}

Features matrix_rows(const Samples& samples) {
  Features features{.form = Features::Form::stored, .matrix = samples.contents.matrix};
  for (const auto& [row, self] : samples.vectors.values) {
    features.rows.add_row(std::array{FeatureCount{row, 1}});
    features.diagonal.push_back(self);
  }
  return features;
}

}  // namespace gramtile
