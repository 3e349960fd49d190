// Convolution kernels (Haussler 1999): Σ over vertex pairs of node(v,v′); or Σ over pairs of edges
// with equal labels, each taken in both directions, of node(u,u′)·node(v,v′).
//
// Cost: the product of two graphs' vertices, or of their edges. The tricks: a product of Gaussians
// is the Gaussian of both ends' attributes together; and where `node` is a dot product, the whole
// kernel is one, of features that each graph has by itself.
#include "core/hash.hpp"
#include "kernels/pairwise/point_sets.hpp"
#include "kernels/pairwise/vertex_kernel.hpp"
#include "kernels/registry.hpp"
#include "kernels/sinks.hpp"

namespace gramtile {
namespace {

class VertexPoints final : public PointSetKernel {
 public:
  using PointSetKernel::PointSetKernel;

 private:
  [[nodiscard]] PointSet points_of(const Graph& graph) const override {
    return {attribute_table(graph), Table(graph.vertex_count(), 1, 1)};
  }
};

class EdgePoints final : public PointSetKernel {
 public:
  using PointSetKernel::PointSetKernel;

 private:
  [[nodiscard]] PointSet points_of(const Graph& graph) const override {
    const Table attributes = attribute_table(graph);
    const Index arcs = 2 * std::ssize(graph.edges);
    PointSet set{Table(arcs, 2 * attributes.columns()), Table(arcs, 1, 1), {}, true};
    for (const bool backward : {false, true}) {
      for (auto [from, to, label] : graph.edges) {
        if (backward) std::swap(from, to);
        const auto place = set.places.row(std::ssize(set.tags)).begin();
        std::ranges::copy(attributes.row(to), std::ranges::copy(attributes.row(from), place).out);
        set.tags.push_back(label);
      }
    }
    return set;
  }
};

template <bool kEdges>
class ConvolutionFeatures final : public FeatureMap {
 public:
  explicit ConvolutionFeatures(VertexKernel node) : node_(node) {}

  void count(const Sample& sample, FeatureSink& sink) const override {
    const Graph& graph = sample.graph;
    FeatureBatch batch(sink);
    if constexpr (kEdges) {
      for (const Edge& edge : graph.edges) count_edge(graph, edge, batch);
    } else {
      for (Index v = 0; v < graph.vertex_count(); ++v) {
        node_.for_each_coordinate(graph, v, [&](const Key& key, double x) { batch.add(key, x); });
      }
    }
    batch.flush();
  }

  [[nodiscard]] bool whole_counts() const override { return !node_.uses_attributes(); }
  [[nodiscard]] bool uses_attributes() const override { return node_.uses_attributes(); }

 private:
  void count_edge(const Graph& graph, const Edge& edge, FeatureBatch& batch) const {
    node_.for_each_coordinate(graph, edge.from, [&](const Key& a, double x) {
      node_.for_each_coordinate(graph, edge.to, [&](const Key& b, double y) {
        batch.add(hash_words(a.low, a.high, b.low, b.high, edge.label), x * y);
        batch.add(hash_words(b.low, b.high, a.low, a.high, edge.label), x * y);
      });
    });
  }

  VertexKernel node_;
};

Kernel::Definition make_convolution(Arguments& arguments) {
  const bool edges = arguments.choice("part", {"vertex", "edge"}) == 1;
  const VertexKernel node(arguments);
  return edges ? with_vertex_kernel<EdgePoints, ConvolutionFeatures<true>>(node)
               : with_vertex_kernel<VertexPoints, ConvolutionFeatures<false>>(node);
}

}  // namespace

KernelEntry convolution_entry() {
  return {.name = "convolution",
          .description = "compares all pairs of vertices, or with part=edge all pairs of edges",
          .parameters = {{"part", "vertex"}, {"node", "auto"}, {"gamma", "auto"}},
          .make = make_convolution};
}

}  // namespace gramtile
