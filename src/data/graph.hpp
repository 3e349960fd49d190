#pragma once

#include <cstdint>
#include <span>

#include "core/ragged.hpp"
#include "core/table.hpp"
#include "data/labels.hpp"

namespace gramtile {

struct Graphs {
  Ragged<Label> labels;
  Ragged<Edge> edges;
  Ragged<double> attributes;

  Graph operator[](Index i) const { return {labels[i], edges[i], attributes[i]}; }
};

std::vector<Index> degrees_of(const Graph& graph);

/// Vertices × attributes.
Table attribute_table(const Graph& graph);

/// What making graphs simple took out.
struct EdgeCleanup {
  Index loops = 0;
  Index repeats = 0;    ///< Listed again in the same direction.
  Index conflicts = 0;  ///< Edges that were listed with different labels.
};

/// Adds one graph's edges as a file lists them: in any order and direction, with repeats and loops.
/// An edge that has several labels takes the smallest. Reorders `listed`.
void add_simple_edges(std::span<Edge> listed, const LabelTable& labels, Ragged<Edge>& edges,
                      EdgeCleanup& cleanup);

}  // namespace gramtile
