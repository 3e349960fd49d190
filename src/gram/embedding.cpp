#include "gram/embedding.hpp"

#include <cmath>

#include "core/text.hpp"
#include "gram/features.hpp"
#include "gram/key_table.hpp"
#include "linalg/dense.hpp"
#include "parallel/routing.hpp"

namespace gramtile {
namespace {

struct Frequency {
  Index samples;
  Key key;
};

template <class Frequencies>
void keep_commonest(Frequencies& frequencies, Index count) {
  count = std::min(count, std::ssize(frequencies));
  std::ranges::partial_sort(frequencies, frequencies.begin() + count, {},
                            [](const Frequency& f) { return std::pair(-f.samples, f.key); });
  frequencies.resize(count);
}

/// `rows` number their features as in `keys`. Collective.
std::vector<Key> commonest_keys(const Communicator& comm, const Ragged<FeatureCount>& rows,
                                std::span<const Key> keys, Index count) {
  std::vector<Index> local(keys.size());
  for (const FeatureCount& entry : rows.values) ++local[entry.feature];
  const Routing routing(comm.size(), std::ssize(keys),
                        [&](Index i) { return key_owner(keys[i], comm.size()); });
  const Buffer<Key> arrived = routing.send(comm, keys).values;
  const Buffer<Index> counts = routing.send(comm, local).values;
  KeyTable owned;
  std::vector<Index> numbers(arrived.size());
  owned.insert(arrived, numbers.data());
  std::vector<Frequency> frequencies;
  for (const Key& key : owned.keys()) frequencies.push_back({0, key});
  for (std::size_t i = 0; i < numbers.size(); ++i) frequencies[numbers[i]].samples += counts[i];
  keep_commonest(frequencies, count);

  Buffer<Frequency> candidates = comm.concatenate(frequencies);
  keep_commonest(candidates, count);
  std::vector<Key> commonest;
  for (const Frequency& each : candidates) commonest.push_back(each.key);
  return commonest;
}

/// How many samples have both of two features, in the lower triangle. Collective.
Table count_together(const Communicator& comm, const Ragged<FeatureCount>& rows,
                     std::span<const Index> places, Index size) {
  Table together(size, size);
  std::vector<Index> present;
  for (Index i = 0; i < rows.size(); ++i) {
    present.clear();
    for (const FeatureCount& entry : rows[i]) {
      if (places[entry.feature] >= 0) present.push_back(places[entry.feature]);
    }
    std::ranges::sort(present);
    for (std::size_t a = 0; a < present.size(); ++a) {
      for (std::size_t b = 0; b <= a; ++b) together(present[a], present[b]) += 1;
    }
  }
  comm.reduce(Reduction::sum, together.values());
  return together;
}

Table embed(Table together, double samples, Index dimensions) {
  const Index size = together.rows();
  std::vector<double> alone(size);
  for (Index a = 0; a < size; ++a) alone[a] = together(a, a);
  for (Index a = 0; a < size; ++a) {
    for (Index b = 0; b <= a; ++b) {
      const double lift = samples * together(a, b) / (alone[a] * alone[b]);
      together(a, b) = together(b, a) = lift > 1 ? std::log(lift) : 0;
    }
  }
  const Eigenpairs pairs = local_eigenpairs(std::move(together), std::min(dimensions + 1, size));
  // A cut through equal eigenvalues would leave the choice among their vectors to rounding.
  const double next = dimensions < size ? std::max(pairs.values[dimensions], 0.0) : 0;
  const Index kept = std::ranges::count_if(
      pairs.values, [&](double value) { return value > next + 1e-11 * pairs.values[0]; });
  Table vectors(size, kKeyColumns + kept);
  for (Index a = 0; a < size; ++a) {
    for (Index k = 0; k < kept; ++k) {
      vectors(a, kKeyColumns + k) = pairs.vectors(a, k) * std::sqrt(pairs.values[k]);
    }
  }
  return vectors;
}

}  // namespace

Table feature_embedding(Job& job, const Kernel::Counting& base, const Samples& samples,
                        Index dimensions, Index vocabulary) {
  const Communicator& comm = job.comm();
  KeyTable local;
  const auto number_locally = [&](std::span<const Key> keys) {
    Buffer<Index> numbers(keys.size());
    local.insert(keys, numbers.data());
    return numbers;
  };
  UnfitSamples reported_later;
  const Features features = count_features(job, base, samples, number_locally, reported_later);
  const std::vector<Key> keys = commonest_keys(comm, features.rows, local.keys(), vocabulary);
  const Index size = std::ssize(keys);
  job.require_memory(8 * static_cast<double>(size * (size + 3 * std::min(dimensions, size))),
                     "embedding " + counted(size, "feature"), "use a smaller vocabulary");

  KeyTable chosen;
  std::vector<Index> places(std::max(size, local.size()));
  chosen.insert(keys, places.data());
  chosen.find(local.keys(), places.data());
  Table together = count_together(comm, features.rows, places, size);
  Table embedding(size, kKeyColumns);
  comm.on_root([&] {
    if (size > 0)
      embedding = embed(std::move(together), static_cast<double>(samples.size()), dimensions);
    for (Index a = 0; a < size; ++a) put_key(keys[a], embedding.row(a));
  });
  comm.broadcast(embedding);
  return embedding;
}

}  // namespace gramtile
