// The shortest-path kernels count ordered pairs of distinct, connected vertices by their distance
// and their labels (Borgwardt and Kriegel 2005), or by their colours in each round of refinement
// (Shervashidze et al. 2011).
//
// Cost: at most vertices × edges. The trick: 64 breadth-first searches run as one, a bit for each,
// and sources of one label lie together, so that a population count tallies many pairs at once.
#include <bit>
#include <cmath>

#include "core/hash.hpp"
#include "kernels/adjacency.hpp"
#include "kernels/colours.hpp"
#include "kernels/registry.hpp"
#include "kernels/sinks.hpp"

namespace gramtile {
namespace {

class PairCounter {
 public:
  PairCounter(const Adjacency& adjacency, std::span<const Key> colours, FeatureSink& sink)
      : adjacency_(adjacency),
        classes_(colours),
        batch_(sink),
        seen_(colours.size()),
        arriving_(colours.size()),
        tallies_(std::min<std::size_t>(classes_.colours.size(), kSources) *
                 classes_.colours.size()) {}

  void count() {
    const Range all{0, adjacency_.size()};
    for (Index first = 0; first < all.end; first += kSources) {
      start(slice(classes_.order, all.window(first, kSources)));
      for (Index distance = 1; advance(); ++distance) tally(distance);
    }
    batch_.flush();
  }

 private:
  using Bits = std::uint64_t;
  static constexpr Index kSources = 64;

  struct Reached {
    Index vertex;
    Bits sources;
  };

  void start(std::span<const Index> sources) {
    sources_ = sources;
    first_class_ = classes_.class_of[sources[0]];
    std::ranges::fill(seen_, 0);
    class_bits_.fill(0);
    for (std::size_t i = 0; i < sources.size(); ++i) {
      const Bits bit = seen_[sources[i]] = Bits{1} << i;
      class_bits_[classes_.class_of[sources[i]] - first_class_] |= bit;
      frontier_.push_back({sources[i], bit});
    }
  }

  /// False once no search reaches anything new.
  bool advance() {
    Scratch<Vertex> touched(adjacency_.size() + 1);
    Index count = 0;
    for (const Reached& from : frontier_) {
      for (const Adjacency::Neighbour& to : adjacency_[from.vertex]) {
        touched.data()[count] = to.vertex;
        count += arriving_[to.vertex] == 0 ? 1 : 0;
        arriving_[to.vertex] |= from.sources;
      }
    }
    frontier_.clear();
    for (const Vertex vertex : slice(touched, {0, count})) {
      const Bits fresh = std::exchange(arriving_[vertex], 0) & ~seen_[vertex];
      seen_[vertex] |= fresh;
      if (fresh != 0) frontier_.push_back({vertex, fresh});
    }
    return !frontier_.empty();
  }

  void tally(Index distance) {
    const Index width = std::ssize(classes_.colours);
    for (auto [vertex, sources] : frontier_) {
      while (sources != 0) {
        const Index group = classes_.class_of[sources_[std::countr_zero(sources)]] - first_class_;
        Index& pairs = tallies_[group * width + classes_.class_of[vertex]];
        if (pairs == 0) tallied_.emplace_back(group, classes_.class_of[vertex]);
        pairs += std::popcount(sources & class_bits_[group]);
        sources &= ~class_bits_[group];
      }
    }
    for (const auto& [group, target] : tallied_) {
      const Key& from = classes_.colours[first_class_ + group];
      const Key& to = classes_.colours[target];
      batch_.add(hash_words(from.low, from.high, to.low, to.high, distance),
                 static_cast<double>(std::exchange(tallies_[group * width + target], 0)));
    }
    tallied_.clear();
  }

  const Adjacency& adjacency_;
  VertexClasses<Key> classes_;
  FeatureBatch batch_;
  std::span<const Index> sources_;
  Index first_class_ = 0;
  std::array<Bits, kSources> class_bits_{};  ///< The sources of each class, from the first.
  std::vector<Bits> seen_;
  std::vector<Bits> arriving_;
  std::vector<Reached> frontier_;
  std::vector<Index> tallies_;  ///< The sources' classes × all classes, for one distance.
  std::vector<std::pair<Index, Index>> tallied_;
};

class ShortestPaths final : public FeatureMap {
 public:
  explicit ShortestPaths(Arguments& arguments) : labels_(arguments.flag("labels")) {}

  void count(const Sample& sample, FeatureSink& sink) const override {
    std::vector<Key> colours(sample.graph.vertex_count());
    if (labels_) std::ranges::transform(sample.graph.labels, colours.begin(), hash_words<Label>);
    PairCounter(Adjacency(sample.graph), colours, sink).count();
  }

 private:
  bool labels_;
};

class ColouredPaths final : public FeatureMap {
 public:
  explicit ColouredPaths(Arguments& arguments) : refinement_(arguments) {}

  void count(const Sample& sample, FeatureSink& sink) const override {
    const Adjacency adjacency(sample.graph);
    Colours colours(sample.graph, refinement_);
    for (Index round = 0; round <= refinement_.rounds; ++round) {
      PairCounter(adjacency, colours.round(round), sink).count();
    }
  }

  /// After a round or two nearly every pair is a feature of its own.
  [[nodiscard]] double rough_seconds(const Sample& sample) const override {
    return 2e-7 * std::pow(sample.graph.vertex_count(), 2) *
           static_cast<double>(refinement_.rounds);
  }
  [[nodiscard]] std::string cheaper_choice() const override { return "wl + shortest_path"; }

 private:
  Refinement refinement_;
};

}  // namespace

KernelEntry shortest_path_entry() {
  return {.name = "shortest_path",
          .description = "counts of vertex pairs by their labels and their distance",
          .parameters = {{"labels", "true"}},
          .make = make_counting<ShortestPaths>};
}

KernelEntry wl_shortest_path_entry() {
  return {.name = "wl_shortest_path",
          .description = "the same by Weisfeiler-Lehman colours, rounds 0 to h",
          .parameters = {{"h", "2"}, {"edge_labels", "true"}},
          .make = make_counting<ColouredPaths>};
}

}  // namespace gramtile
