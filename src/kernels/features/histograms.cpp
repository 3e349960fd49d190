// The vertex and edge histogram kernels: dot products of how often each label occurs, with each
// edge counted once. Their cost is one pass over the graph.
#include "core/hash.hpp"
#include "core/scratch.hpp"
#include "kernels/registry.hpp"

namespace gramtile {
namespace {

template <class Item, class LabelOf>
void count_labels(std::span<const Item> items, const LabelOf& label_of, FeatureSink& sink) {
  Scratch<Key> keys(std::ssize(items));
  std::ranges::transform(items, keys.data(),
                         [&](const Item& item) { return hash_words(label_of(item)); });
  sink.add({keys.data(), items.size()});
}

class VertexHistogram final : public FeatureMap {
 public:
  void count(const Sample& sample, FeatureSink& sink) const override {
    count_labels(sample.graph.labels, std::identity(), sink);
  }
  [[nodiscard]] bool counts_vertices() const override { return true; }
};

class EdgeHistogram final : public FeatureMap {
 public:
  void count(const Sample& sample, FeatureSink& sink) const override {
    count_labels(sample.graph.edges, std::mem_fn(&Edge::label), sink);
  }
};

}  // namespace

KernelEntry vertex_histogram_entry() {
  return {.name = "vertex_histogram",
          .description = "dot product of the counts of vertex labels",
          .make = [](Arguments&) { return Kernel::Counting{std::make_shared<VertexHistogram>()}; }};
}

KernelEntry edge_histogram_entry() {
  return {.name = "edge_histogram",
          .description = "dot product of the counts of edge labels",
          .make = [](Arguments&) { return Kernel::Counting{std::make_shared<EdgeHistogram>()}; }};
}

}  // namespace gramtile
