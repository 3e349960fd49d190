// Weisfeiler-Lehman colour refinement. A vertex starts with its label, and its next colour is its
// present one together with the multiset of (neighbour's colour, edge label).
#pragma once

#include "core/key.hpp"
#include "core/scratch.hpp"
#include "data/graph.hpp"

namespace gramtile {

class Arguments;

/// The parameters that all Weisfeiler-Lehman kernels have.
struct Refinement {
  explicit Refinement(Arguments& arguments);

  Index rounds;
  bool edge_labels;
};

/// The colours of one graph in rounds 0 to h. Those of different rounds never match.
class Colours {
 public:
  Colours(const Graph& graph, const Refinement& refinement);

  std::span<const Key> round(Index number) {
    return slice(colours_, {number * vertices_, (number + 1) * vertices_});
  }
  std::span<const Key> all_rounds() { return slice(colours_, {0, size_}); }

 private:
  Index vertices_;
  Index size_;
  Scratch<Key> colours_;
};

/// The same for two graphs exactly if refinement, run until it is stable, cannot tell them apart.
Key stable_colouring(const Graph& graph);

}  // namespace gramtile
