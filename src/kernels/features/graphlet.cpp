// The graphlet kernel counts connected induced subgraphs of 3, 4 or 5 vertices by isomorphism class
// (Shervashidze et al. 2009).
//
// Size 3 costs as much as finding the triangles: the paths through a vertex are counted from the
// tallies of its neighbours, and each triangle takes three of them back. The larger sizes visit
// each subgraph once (Wernicke 2006), and find the canonical form of each distinct one once.
#include <cmath>
#include <unordered_map>

#include "core/hash.hpp"
#include "kernels/adjacency.hpp"
#include "kernels/registry.hpp"
#include "kernels/sinks.hpp"

namespace gramtile {
namespace {

constexpr int kLargestGraphlet = 5;

/// What lies between two vertices.
struct Link {
  Label present = 0;
  Label label = 0;

  // NOLINTNEXTLINE(modernize-use-nullptr): it mistakes the 0 that the compiler compares with
  friend auto operator<=>(const Link&, const Link&) = default;
};

struct Graphlet {
  int size = 0;
  std::array<Label, kLargestGraphlet> labels{};
  std::array<std::array<Link, kLargestGraphlet>, kLargestGraphlet> links{};
};

/// The hash of the least listing among the orders that sort the vertices by label and degree.
Key canonical_key(const Graphlet& graphlet) {
  const int size = graphlet.size;
  std::array<std::pair<Label, Label>, kLargestGraphlet> kinds{};
  for (int v = 0; v < size; ++v) {
    kinds[v].first = graphlet.labels[v];
    for (int u = 0; u < size; ++u) kinds[v].second += graphlet.links[v][u].present;
  }
  std::array<int, kLargestGraphlet> order{};
  for (int v = 0; v < size; ++v) {
    order[std::count_if(kinds.begin(), kinds.begin() + size,
                        [&](const auto& kind) { return kind < kinds[v]; }) +
          std::count(kinds.begin(), kinds.begin() + v, kinds[v])] = v;
  }
  // Counts through the orders of each run of like vertices, as an odometer does.
  const auto next_order = [&] {
    for (int first = 0, last = 0; first < size; first = last) {
      while (last < size && kinds[order[last]] == kinds[order[first]]) ++last;
      if (std::next_permutation(order.begin() + first, order.begin() + last)) return true;
    }
    return false;
  };
  using Listing = std::array<Link, kLargestGraphlet*(kLargestGraphlet + 1) / 2>;
  std::optional<Listing> least;
  do {
    Listing listing{};
    for (int i = 0, place = 0; i < size; ++i) {
      listing[place++] = {1, graphlet.labels[order[i]]};
      for (int j = 0; j < i; ++j) listing[place++] = graphlet.links[order[i]][order[j]];
    }
    if (!least || listing < *least) least = listing;
  } while (next_order());
  return hash_bytes(least->data(), sizeof(Listing));
}

void count_triples(const Graph& graph, FeatureBatch& batch) {
  const Adjacency adjacency(graph);
  const auto arm = [&](Vertex end, Label edge) { return hash_words(graph.labels[end], edge); };
  const auto path = [&](Vertex middle, Key arms, const Key& other_arm) {
    arms += other_arm;
    return hash_words(graph.labels[middle], arms.low, arms.high);
  };
  KeyedCounts arms;
  for (Vertex middle = 0; middle < adjacency.size(); ++middle) {
    arms.clear();
    for (const auto& [end, edge] : adjacency[middle]) arms.emplace_back(arm(end, edge), 1);
    merge_counts(arms);
    for (std::size_t i = 0; i < arms.size(); ++i) {
      const auto [key, count] = arms[i];
      batch.add(path(middle, key, key), count * (count - 1) / 2);
      for (std::size_t j = 0; j < i; ++j) {
        batch.add(path(middle, key, arms[j].first), count * arms[j].second);
      }
    }
  }
  for (const Edge& edge : graph.edges) {
    auto [u, v, uv] = edge;
    if (adjacency[u].size() > adjacency[v].size()) std::swap(u, v);
    for (const auto& [w, uw] : adjacency[u]) {
      const Adjacency::Neighbour* const closing = w > edge.to ? adjacency.find(v, w) : nullptr;
      if (closing == nullptr) continue;
      const Label vw = closing->edge_label;
      batch.add(path(u, arm(v, uv), arm(w, uw)), -1);
      batch.add(path(v, arm(u, uv), arm(w, vw)), -1);
      batch.add(path(w, arm(u, uw), arm(v, vw)), -1);
      // A triangle is fixed by its vertices, each with the edge that faces it.
      Key triangle = arm(u, vw);
      triangle += arm(v, uw);
      triangle += arm(w, uv);
      batch.add(triangle, 1);
    }
  }
}

class SubgraphEnumerator {
 public:
  SubgraphEnumerator(const Graph& graph, int size)
      : graph_(graph), adjacency_(graph), touches_(graph.vertex_count()) {
    graphlet_.size = size;
  }

  void count(FeatureBatch& batch) {
    for (root_ = 0; root_ < adjacency_.size(); ++root_) {
      candidates_.assign(1, root_);
      extend(0, 0, {});
    }
    for (const auto& [listing, found] : found_) batch.add(found.first, found.second);
  }

 private:
  /// How a vertex is joined to those chosen so far.
  struct Touch {
    unsigned chosen = 0;  ///< A bit for each.
    std::array<Label, kLargestGraphlet - 1> edge_labels{};
  };

  /// Makes each candidate from `first` on the vertex at `depth`. `listing` hashes those before it.
  void extend(int depth, std::size_t first, const Key& listing) {
    const std::size_t end = candidates_.size();
    for (std::size_t i = first; i < end; ++i) {
      const Vertex vertex = candidates_[i];
      const Key longer = place(depth, vertex, listing);
      if (depth + 1 == graphlet_.size) {
        const auto [entry, is_new] = found_.try_emplace(longer);
        if (is_new) entry->second.first = canonical_key(graphlet_);
        entry->second.second += 1;
        continue;
      }
      for (const auto& [next, edge_label] : adjacency_[vertex]) {
        if (next > root_ && touches_[next].chosen == 0) candidates_.push_back(next);
        touches_[next].chosen |= 1U << depth;
        touches_[next].edge_labels[depth] = edge_label;
      }
      extend(depth + 1, i + 1, longer);
      for (const auto& next : adjacency_[vertex]) touches_[next.vertex].chosen &= ~(1U << depth);
      candidates_.resize(end);
    }
  }

  Key place(int depth, Vertex vertex, const Key& listing) {
    const Touch& touch = touches_[vertex];
    std::array<Label, kLargestGraphlet - 1> edges{};
    graphlet_.labels[depth] = graph_.labels[vertex];
    for (int j = 0; j < depth; ++j) {
      const Label present = touch.chosen >> j & 1;
      edges[j] = present * touch.edge_labels[j];
      graphlet_.links[depth][j] = graphlet_.links[j][depth] = {present, edges[j]};
    }
    return hash_words(listing.low, listing.high, graph_.labels[vertex], touch.chosen, edges[0],
                      edges[1], edges[2], edges[3]);
  }

  const Graph& graph_;
  Adjacency adjacency_;
  std::vector<Touch> touches_;
  Vertex root_ = 0;  ///< The least vertex of the subgraphs in hand.
  std::vector<Vertex> candidates_;
  Graphlet graphlet_;
  std::unordered_map<Key, std::pair<Key, double>, KeyHash> found_;  ///< Canonical key, and count.
};

class Graphlets final : public FeatureMap {
 public:
  explicit Graphlets(Arguments& arguments)
      : size_(static_cast<int>(arguments.integer("size", 3, kLargestGraphlet))),
        labels_(arguments.flag("labels")) {}

  void count(const Sample& sample, FeatureSink& sink) const override {
    if (labels_) return count_in(sample.graph, sink);
    const std::vector<Label> blank(sample.graph.vertex_count());
    std::vector<Edge> edges(sample.graph.edges.begin(), sample.graph.edges.end());
    for (Edge& edge : edges) edge.label = 0;
    count_in({blank, edges, {}}, sink);
  }

  /// From the stars around each vertex, which outnumber all else where there are hubs.
  [[nodiscard]] double rough_seconds(const Sample& sample) const override {
    if (size_ == 3) return 0;
    double stars = 0;
    for (const Index degree : degrees_of(sample.graph)) stars += std::pow(degree, size_ - 1);
    return 3e-8 * stars / std::tgamma(size_);
  }
  [[nodiscard]] std::string cheaper_choice() const override {
    return fmt::format("sampled_graphlet(size={}) or graphlet(size=3)", size_);
  }

 private:
  void count_in(const Graph& graph, FeatureSink& sink) const {
    FeatureBatch batch(sink);
    if (size_ == 3) {
      count_triples(graph, batch);
    } else {
      SubgraphEnumerator(graph, size_).count(batch);
    }
    batch.flush();
  }

  int size_;
  bool labels_;
};

}  // namespace

KernelEntry graphlet_entry() {
  return {.name = "graphlet",
          .description = "counts of connected induced subgraphs of 3, 4 or 5 vertices",
          .parameters = {{"size", "3"}, {"labels", "true"}},
          .make = make_counting<Graphlets>};
}

}  // namespace gramtile
