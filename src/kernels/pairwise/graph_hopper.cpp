// GraphHopper (Feragen et al. 2013): Σ over vertex pairs of node(v,v′)·⟨M(v),M(v′)⟩, where
// M(v)[i,j] counts the shortest paths of j vertices on which v is the i-th.
//
// Cost, with δ the diameter: vertices × edges × δ for each graph, and vertices² × δ²/4 for each
// pair. The tricks: paths run both ways, so half of M is enough; and where `node` is a dot product,
// the whole kernel is one, of features that each graph has by itself.
#include <cmath>
#include <numbers>

#include "core/hash.hpp"
#include "core/text.hpp"
#include "kernels/adjacency.hpp"
#include "kernels/pairwise/point_sets.hpp"
#include "kernels/pairwise/vertex_kernel.hpp"
#include "kernels/registry.hpp"
#include "kernels/sinks.hpp"

namespace gramtile {
namespace {

/// The entries of M that are kept for the paths of fewer than `edges` edges. A path of l edges has
/// those of the places 0 to l/2.
Index entries_before(Index edges) { return (edges + 1) * (edges + 1) / 4; }

/// The shortest paths from one source.
class PathsFrom {
 public:
  explicit PathsFrom(const Adjacency& adjacency)
      : adjacency_(adjacency), depths_(adjacency.size(), -1), counts_(adjacency.size()) {}

  /// Returns the largest distance.
  Index search(Vertex source) {
    for (const Vertex v : order_) depths_[v] = -1;
    order_.assign(1, source);
    depths_[source] = 0;
    counts_[source] = 1;
    for (std::size_t i = 0; i < order_.size(); ++i) {
      const Vertex from = order_[i];
      for (const auto& [to, label] : adjacency_[from]) {
        if (depths_[to] < 0) {
          depths_[to] = depths_[from] + 1;
          counts_[to] = 0;
          order_.push_back(to);
        }
        if (depths_[to] == depths_[from] + 1) counts_[to] += counts_[from];
      }
    }
    return depths_[order_.back()];
  }

  /// A path through v is one from the source to v, and one from there onward.
  void add_to(Table& hops) {
    const Index width = depths_[order_.back()] + 1;
    onward_.resize(adjacency_.size() * width);
    for (std::size_t left = order_.size(); left > 0; --left) {
      const auto v = order_[left - 1];
      const Index depth = depths_[v];
      const std::span<double> by_length = slice(onward_, {v * width, (v + 1) * width});
      std::ranges::fill(by_length, 0);
      by_length[depth] = 1;
      for (const auto& [next, label] : adjacency_[v]) {
        if (depths_[next] != depth + 1) continue;
        for (Index l = depth + 1; l < width; ++l) by_length[l] += onward_[next * width + l];
      }
      for (Index l = 2 * depth; l < width; ++l) {
        hops(v, entries_before(l) + depth) += counts_[v] * by_length[l];
      }
    }
  }

 private:
  const Adjacency& adjacency_;
  std::vector<Vertex> order_;
  std::vector<Index> depths_;
  std::vector<double> counts_;
  std::vector<double> onward_;  ///< For each vertex, by the length of the whole path.
};

/// Whether a kept entry stands for two of M's, as all do but the middles of paths. The middle of a
/// path of 2m edges is the entry m² + 2m.
bool is_mirrored(Index entry) {
  const Index root = std::llround(std::sqrt(entry + 1));
  return root * root != entry + 1;
}

/// A row for each vertex, with the kept entries of its M.
Table hop_counts(const Graph& graph) {
  const Adjacency adjacency(graph);
  PathsFrom paths(adjacency);
  Index diameter = 0;
  for (Vertex v = 0; v < adjacency.size(); ++v) diameter = std::max(diameter, paths.search(v));
  const Index entries = entries_before(diameter + 1);
  const double bytes = 8 * static_cast<double>(entries) * static_cast<double>(adjacency.size());
  if (bytes > 0x1p30) {
    throw UnfitSample(
        fmt::format("its diameter of {} needs {} of path counts; use shortest_path "
                    "or hash_graph",
                    with_commas(diameter), format_bytes(bytes)));
  }
  Table hops(adjacency.size(), entries);
  for (Vertex v = 0; v < adjacency.size(); ++v) {
    paths.search(v);
    paths.add_to(hops);
  }
  return hops;
}

class HopperPoints final : public PointSetKernel {
 public:
  using PointSetKernel::PointSetKernel;

 private:
  [[nodiscard]] PointSet points_of(const Graph& graph) const override {
    Table hops = hop_counts(graph);
    for (Index k = 0; k < hops.columns(); ++k) {
      if (!is_mirrored(k)) continue;
      for (Index v = 0; v < hops.rows(); ++v) hops(v, k) *= std::numbers::sqrt2;
    }
    return {attribute_table(graph), std::move(hops)};
  }
};

class HopperFeatures final : public FeatureMap {
 public:
  explicit HopperFeatures(VertexKernel node) : node_(node) {}

  void count(const Sample& sample, FeatureSink& sink) const override {
    const Table hops = hop_counts(sample.graph);
    std::map<Key, std::vector<double>> sums;
    for (Index v = 0; v < hops.rows(); ++v) {
      node_.for_each_coordinate(sample.graph, v, [&](const Key& key, double value) {
        std::vector<double>& sum = sums.try_emplace(key, hops.columns()).first->second;
        for (Index k = 0; k < hops.columns(); ++k) sum[k] += value * hops(v, k);
      });
    }
    FeatureBatch batch(sink);
    for (const auto& [key, sum] : sums) {
      for (Index k = 0; k < hops.columns(); ++k) {
        // Twice, not once with √2, so that whole counts give whole values.
        batch.add(hash_words(key.low, key.high, k), sum[k]);
        if (is_mirrored(k)) batch.add(hash_words(key.low, key.high, -k), sum[k]);
      }
    }
    batch.flush();
  }

  [[nodiscard]] bool whole_counts() const override { return false; }
  [[nodiscard]] bool uses_attributes() const override { return node_.uses_attributes(); }

 private:
  VertexKernel node_;
};

}  // namespace

KernelEntry graph_hopper_entry() {
  return {
      .name = "graph_hopper",
      .description = "compares vertices along shortest paths; node is gaussian, linear or label",
      .parameters = {{"node", "auto"}, {"gamma", "auto"}},
      .make = [](Arguments& arguments) {
        return with_vertex_kernel<HopperPoints, HopperFeatures>(VertexKernel(arguments));
      }};
}

}  // namespace gramtile
