// The Weisfeiler-Lehman kernels count vertices by colour, over rounds 0 to h. A vertex starts with
// its label, and its next colour is its present one together with the multiset of (neighbour's
// colour, edge label). `wl` is the dot product of the counts (Shervashidze et al. 2011), and
// `wl_oa` the sum of their minima (Kriege, Giscard and Wilson 2016).
//
// Cost: h passes over the edges. The trick: a colour is a 128-bit hash, and a multiset's hash is
// the sum of its members' hashes, so a round needs no sort, no dictionary and no adjacency lists.
#include "core/hash.hpp"
#include "core/scratch.hpp"
#include "kernels/registry.hpp"

namespace gramtile {
namespace {

class WeisfeilerLehman final : public FeatureMap {
 public:
  explicit WeisfeilerLehman(Arguments& arguments)
      : rounds_(arguments.integer("h", 0, 64)), edge_labels_(arguments.flag("edge_labels")) {}

  void count(const Sample& sample, FeatureSink& sink) const override {
    const Graph& graph = sample.graph;
    const Index n = graph.vertex_count();
    Scratch<Key> colours((rounds_ + 1) * n);
    std::ranges::transform(graph.labels, colours.data(), hash_words<Label>);
    for (Index round = 0; round < rounds_; ++round) {
      refine(graph, colours.data() + round * n, colours.data() + (round + 1) * n);
    }
    sink.add(slice(colours, {0, (rounds_ + 1) * n}));
  }

 private:
  void refine(const Graph& graph, const Key* colours, Key* next) const {
    std::fill_n(next, graph.vertex_count(), Key{});
    for (const Edge& edge : graph.edges) {
      next[edge.from] += seen_through(edge, colours[edge.to]);
      next[edge.to] += seen_through(edge, colours[edge.from]);
    }
    for (Index v = 0; v < graph.vertex_count(); ++v) {
      next[v] = hash_words(colours[v].low, colours[v].high, next[v].low, next[v].high);
    }
  }

  [[nodiscard]] Key seen_through(const Edge& edge, const Key& colour) const {
    if (!edge_labels_ || edge.label == kNoLabel) return colour;
    return hash_words(colour.low, colour.high, edge.label);
  }

  Index rounds_;
  bool edge_labels_;
};

KernelEntry colour_entry(std::string name, std::string description, Overlap overlap) {
  return {.name = std::move(name),
          .description = std::move(description),
          .parameters = {{"h", "3"}, {"edge_labels", "true"}},
          .make = [overlap](Arguments& arguments) {
            return Kernel::Counting{std::make_shared<WeisfeilerLehman>(arguments), overlap};
          }};
}

}  // namespace

KernelEntry wl_entry() {
  return colour_entry("wl", "dot product of the counts of Weisfeiler-Lehman colours, rounds 0 to h",
                      Overlap::product);
}

KernelEntry wl_oa_entry() {
  return colour_entry("wl_oa", "optimal assignment of vertices by the same colours",
                      Overlap::minimum);
}

}  // namespace gramtile
