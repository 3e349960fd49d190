// The Weisfeiler-Lehman kernels count by colour, over rounds 0 to h. `wl` is the dot product of the
// counts of vertices (Shervashidze et al. 2011), and `wl_oa` the sum of their minima (Kriege,
// Giscard and Wilson 2016). `wl_edge` counts edges, by the colours of their ends and their label.
//
// Cost: h passes over the edges.
#include "core/hash.hpp"
#include "kernels/colours.hpp"
#include "kernels/registry.hpp"

namespace gramtile {
namespace {

class VertexColours final : public FeatureMap {
 public:
  explicit VertexColours(Arguments& arguments) : refinement_(arguments) {}

  void count(const Sample& sample, FeatureSink& sink) const override {
    sink.add(Colours(sample.graph, refinement_).all_rounds());
  }
  [[nodiscard]] bool counts_vertices() const override { return true; }

 private:
  Refinement refinement_;
};

class EdgeColours final : public FeatureMap {
 public:
  explicit EdgeColours(Arguments& arguments) : refinement_(arguments) {}

  void count(const Sample& sample, FeatureSink& sink) const override {
    const std::span<const Edge> edges = sample.graph.edges;
    Colours colours(sample.graph, refinement_);
    Scratch<Key> keys(std::ssize(edges));
    for (Index round = 0; round <= refinement_.rounds; ++round) {
      const std::span<const Key> of = colours.round(round);
      std::ranges::transform(edges, keys.data(), [&](const Edge& edge) {
        Key ends = of[edge.from];
        ends += of[edge.to];
        return hash_words(ends.low, ends.high, refinement_.edge_labels ? edge.label : kNoLabel);
      });
      sink.add({keys.data(), edges.size()});
    }
  }

 private:
  Refinement refinement_;
};

template <class Map>
KernelEntry colour_entry(const char* name, const char* description, Overlap overlap) {
  return {.name = name,
          .description = description,
          .parameters = {{"h", "3"}, {"edge_labels", "true"}},
          .make = [overlap](Arguments& arguments) {
            return Kernel::Counting{std::make_shared<Map>(arguments), overlap};
          }};
}

}  // namespace

KernelEntry wl_entry() {
  return colour_entry<VertexColours>(
      "wl", "dot product of the counts of Weisfeiler-Lehman colours, rounds 0 to h",
      Overlap::product);
}

KernelEntry wl_oa_entry() {
  return colour_entry<VertexColours>("wl_oa", "optimal assignment of vertices by the same colours",
                                     Overlap::minimum);
}

KernelEntry wl_edge_entry() {
  return colour_entry<EdgeColours>("wl_edge", "counts of edges by the colours of their ends",
                                   Overlap::product);
}

}  // namespace gramtile
