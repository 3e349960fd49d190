// A colour is a 128-bit hash, and a multiset's hash is the sum of its members' hashes, so a round
// needs no sort, no dictionary and no adjacency lists.
#include "kernels/colours.hpp"

#include "core/hash.hpp"
#include "kernels/arguments.hpp"

namespace gramtile {
namespace {

[[gnu::flatten]] void refine(const Graph& graph, bool edge_labels, const Key* colours, Key* next) {
  const auto seen_through = [&](const Edge& edge, const Key& colour) {
    if (!edge_labels || edge.label == kNoLabel) return colour;
    return hash_words(colour.low, colour.high, edge.label);
  };
  std::fill_n(next, graph.vertex_count(), Key{});
  for (const Edge& edge : graph.edges) {
    next[edge.from] += seen_through(edge, colours[edge.to]);
    next[edge.to] += seen_through(edge, colours[edge.from]);
  }
  for (Index v = 0; v < graph.vertex_count(); ++v) next[v] = hash_keys(colours[v], next[v]);
}

Index distinct_count(std::vector<Key> colours) {
  std::ranges::sort(colours);
  return std::unique(colours.begin(), colours.end()) - colours.begin();
}

}  // namespace

Refinement::Refinement(Arguments& arguments)
    : rounds(arguments.integer("h", 0, 64)), edge_labels(arguments.flag("edge_labels")) {}

Colours::Colours(const Graph& graph, const Refinement& refinement)
    : vertices_(graph.vertex_count()), size_((refinement.rounds + 1) * vertices_), colours_(size_) {
  std::ranges::transform(graph.labels, colours_.data(), hash_words<Label>);
  for (Index round = 0; round < refinement.rounds; ++round) {
    Key* const present = colours_.data() + round * vertices_;
    refine(graph, refinement.edge_labels, present, present + vertices_);
  }
}

Key stable_colouring(const Graph& graph) {
  std::vector<Key> colours(graph.vertex_count());
  std::vector<Key> next = colours;
  std::ranges::transform(graph.labels, colours.begin(), hash_words<Label>);
  // The round that splits no class counts too: it records how the classes are joined.
  for (Index before = -1, classes = distinct_count(colours); classes > before;) {
    refine(graph, true, colours.data(), next.data());
    colours.swap(next);
    before = std::exchange(classes, distinct_count(colours));
  }
  Key sum;
  for (const Key& colour : colours) sum += colour;
  return sum;
}

}  // namespace gramtile
