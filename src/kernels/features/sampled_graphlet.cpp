// The dot product of the frequencies of unlabelled induced subgraphs, connected or not, on sets of
// vertices that are drawn uniformly (Shervashidze et al. 2009).
//
// Cost: `samples` draws for each graph, whatever its size. The trick: a subgraph is a mask with a
// bit for each pair of vertices, and a table that is made once gives each mask's class.
#include "core/random.hpp"
#include "kernels/adjacency.hpp"
#include "kernels/registry.hpp"
#include "kernels/sinks.hpp"

namespace gramtile {
namespace {

constexpr int kLargestDraw = 6;

unsigned pair_bit(int a, int b) {
  const auto [low, high] = std::minmax(a, b);
  return 1U << (high * (high - 1) / 2 + low);
}

/// For each mask, the number of its isomorphism class.
std::vector<int> mask_classes(int size) {
  std::vector<int> classes(pair_bit(0, size), -1);
  std::vector<int> order(size);
  std::iota(order.begin(), order.end(), 0);
  int count = 0;
  for (unsigned mask = 0; mask < classes.size(); ++mask) {
    if (classes[mask] >= 0) continue;
    do {
      unsigned image = 0;
      for (int a = 0; a < size; ++a) {
        for (int b = 0; b < a; ++b) {
          if ((mask & pair_bit(a, b)) != 0) image |= pair_bit(order[a], order[b]);
        }
      }
      classes[image] = count;
    } while (std::next_permutation(order.begin(), order.end()));
    ++count;
  }
  return classes;
}

class SampledGraphlets final : public FeatureMap {
 public:
  explicit SampledGraphlets(Arguments& arguments)
      : size_(static_cast<int>(arguments.integer("size", 3, kLargestDraw))),
        samples_(arguments.integer("samples", 1, 1'000'000'000)),
        seed_(arguments.seed()),
        classes_(mask_classes(size_)) {}

  void count(const Sample& sample, FeatureSink& sink) const override {
    const Graph& graph = sample.graph;
    if (graph.vertex_count() < size_) return;
    Key content = hash_words(graph.vertex_count());
    for (const Edge& edge : graph.edges) content += hash_words(edge.from, edge.to);
    Random random(seed_, static_cast<Index>(content.low));

    const Adjacency adjacency(graph);
    std::vector<Index> vertices = indices({0, graph.vertex_count()});
    std::vector<double> tallies(classes_.back() + 1);
    for (Index draw = 0; draw < samples_; ++draw) {
      ++tallies[classes_[draw_mask(adjacency, vertices, random)]];
    }
    FeatureBatch batch(sink);
    for (std::size_t i = 0; i < tallies.size(); ++i) {
      batch.add(hash_words(i), tallies[i] / static_cast<double>(samples_));
    }
    batch.flush();
  }

  [[nodiscard]] bool whole_counts() const override { return false; }

 private:
  /// Shuffles a new set to the front of `vertices`.
  unsigned draw_mask(const Adjacency& adjacency, std::span<Index> vertices, Random& random) const {
    unsigned mask = 0;
    for (int a = 0; a < size_; ++a) {
      std::swap(vertices[a], vertices[a + random.below(std::ssize(vertices) - a)]);
      for (int b = 0; b < a; ++b) {
        const bool joined =
            adjacency.joins(static_cast<Vertex>(vertices[a]), static_cast<Vertex>(vertices[b]));
        mask |= joined ? pair_bit(a, b) : 0;
      }
    }
    return mask;
  }

  int size_;
  Index samples_;
  std::uint64_t seed_;
  std::vector<int> classes_;
};

}  // namespace

KernelEntry sampled_graphlet_entry() {
  return {.name = "sampled_graphlet",
          .description = "frequencies of unlabelled subgraphs on random sets of 3 to 6 vertices",
          .parameters = {{"size", "5"}, {"samples", "2000"}, {"seed", "0"}},
          .make = make_counting<SampledGraphlets>};
}

}  // namespace gramtile
