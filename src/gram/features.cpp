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
  Ragged<FeatureCount>& rows() { return rows_; }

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

/// Gives the features their `numbers`, and drops those that have none, after taking each row's
/// k(x,x).
void renumber(Ragged<FeatureCount>& rows, const Index* numbers, const Kernel::Counting& kernel,
              double* selves) {
  const bool whole = kernel.features->whole_counts();
  Index kept = 0;
  for (Index i = 0, begin = 0; i < rows.size(); ++i) {
    const std::span<const FeatureCount> row = slice(rows.values, {begin, rows.offsets[i + 1]});
    selves[i] = whole ? self_similarity(row, kernel.overlap) : sum_of_squares(row);
    for (const auto [feature, count] : row) {
      rows.values[kept] = {numbers[feature], count};
      kept += numbers[feature] >= 0 ? 1 : 0;
    }
    begin = std::exchange(rows.offsets[i + 1], kept);
  }
  rows.values.resize(kept);
}

/// One after another, each copied by a thread of its own.
template <class T>
Buffer<T> joined(std::span<const std::span<const T>> parts) {
  std::vector<Index> starts{0};
  for (const std::span<const T> part : parts) starts.push_back(starts.back() + std::ssize(part));
  Buffer<T> all(starts.back());
  parallel_for(std::ssize(parts), [&](Index k, int /*thread*/) {
    std::ranges::copy(parts[k], all.data() + starts[k]);
  });
  return all;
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
  std::vector<FeatureCounter> counters = map_runs<FeatureCounter>(
      job, samples, unfit, [&](const Sample& sample, FeatureCounter& counter) {
        kernel.features->count(sample, counter);
      });

  std::vector<std::span<const Key>> keys;
  std::vector<Index> first_keys{0};
  std::vector<Index> first_samples{0};
  for (FeatureCounter& counter : counters) {
    keys.emplace_back(counter.keys());
    first_keys.push_back(first_keys.back() + std::ssize(counter.keys()));
    first_samples.push_back(first_samples.back() + counter.rows().size());
  }
  const Buffer<Index> numbers =
      keys.size() == 1 ? numbering(keys[0]) : numbering(joined<Key>(keys));

  Features features{.diagonal = Buffer<double>(first_samples.back()),
                    .whole_counts = kernel.features->whole_counts()};
  parallel_for(std::ssize(counters), [&](Index k, int /*thread*/) {
    renumber(counters[k].rows(), numbers.data() + first_keys[k], kernel,
             features.diagonal.data() + first_samples[k]);
  });
  std::vector<std::span<const FeatureCount>> entries;
  for (FeatureCounter& counter : counters) {
    entries.emplace_back(counter.rows().values);
    for (const Index size : sizes_of(counter.rows().offsets))
      features.rows.offsets.push_back(features.rows.offsets.back() + size);
  }
  features.rows.values =
      entries.size() == 1 ? std::move(counters[0].rows().values) : joined<FeatureCount>(entries);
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
