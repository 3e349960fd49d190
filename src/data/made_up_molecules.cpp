#include "data/made_up_molecules.hpp"

#include <fmt/format.h>

#include "core/random.hpp"

namespace gramtile {
namespace {

struct ElementKind {
  Label atomic_number;
  int valence;
  double frequency;
  double effect;  ///< On the target.
};

constexpr std::array<ElementKind, 6> kElements{{{6, 4, 0.68, -0.15},
                                                {7, 3, 0.11, 0.35},
                                                {8, 2, 0.13, 0.45},
                                                {16, 2, 0.02, -0.3},
                                                {9, 1, 0.03, -0.1},
                                                {17, 1, 0.03, -0.6}}};
constexpr const ElementKind& kCarbon = kElements[0];
constexpr const ElementKind& kNitrogen = kElements[1];
constexpr const ElementKind& kOxygen = kElements[2];

constexpr Label kSingleBond = 1;
constexpr Label kDoubleBond = 2;
constexpr Label kAromaticBond = 12;

/// Grows a molecule by attaching atoms and rings wherever a valence is free.
class MoleculeBuilder {
 public:
  explicit MoleculeBuilder(Random random) : random_(random) {
    const Index size = 8 + random_.below(23);
    add_atom(kCarbon);
    while (std::ssize(atoms_) < size) {
      const std::vector<Vertex> open = open_atoms();
      if (open.empty()) break;
      // The later of two draws, which favours chains over stars.
      const Index draw = random_.below(std::ssize(open));
      const Vertex anchor = open[std::max(draw, random_.below(std::ssize(open)))];
      if (random_.chance(0.12)) {
        attach_ring(anchor);
      } else {
        attach_atom(anchor, open.size() == 1 ? kCarbon : draw_element());
      }
    }
    for (int i = 0; i < 3; ++i) target_ += 0.4 * (random_.uniform() - 0.5);
  }

  void add_to(Dataset& data) {
    EdgeCleanup unused;
    data.samples.graphs.labels.add_row(atoms_);
    add_simple_edges(bonds_, data.labels, data.samples.graphs.edges, unused);
    data.targets[0].cells.add_row(fmt::format("{:.4f}", target_));
  }

 private:
  const ElementKind& draw_element() {
    double draw = random_.uniform();
    for (const ElementKind& element : kElements) {
      draw -= element.frequency;
      if (draw < 0) return element;
    }
    return kCarbon;
  }

  [[nodiscard]] std::vector<Vertex> open_atoms() const {
    std::vector<Vertex> open;
    for (Vertex atom = 0; atom < std::ssize(atoms_); ++atom) {
      if (free_valence_[atom] > 0) open.push_back(atom);
    }
    return open;
  }

  Vertex add_atom(const ElementKind& element) {
    atoms_.push_back(element.atomic_number);
    free_valence_.push_back(element.valence);
    target_ += element.effect;
    return narrow<Vertex>(atoms_.size() - 1);
  }

  void bond(Vertex from, Vertex to, Label type) {
    bonds_.push_back({from, to, type});
    for (const Vertex end : {from, to}) free_valence_[end] -= type == kDoubleBond ? 2 : 1;
  }

  void attach_atom(Vertex anchor, const ElementKind& element) {
    const bool oxygen = element.atomic_number == kOxygen.atomic_number;
    const bool twice =
        free_valence_[anchor] >= 2 && element.valence >= 2 && random_.chance(oxygen ? 0.5 : 0.1);
    bond(anchor, add_atom(element), twice ? kDoubleBond : kSingleBond);
    if (twice && oxygen) target_ -= 0.3;
  }

  void attach_ring(Vertex anchor) {
    const bool aromatic = random_.chance(0.7);
    const Index size = aromatic || random_.chance(0.5) ? 6 : 5;
    const auto first = narrow<Vertex>(atoms_.size());
    for (Index i = 0; i < size; ++i) {
      const Vertex atom = add_atom(i > 0 && random_.chance(0.1) ? kNitrogen : kCarbon);
      if (aromatic) --free_valence_[atom];
    }
    for (Vertex i = 0; i < size; ++i) {
      bond(first + i, first + narrow<Vertex>((i + 1) % size),
           aromatic ? kAromaticBond : kSingleBond);
    }
    bond(anchor, first, kSingleBond);
    if (aromatic) target_ -= 0.5;
  }

  Random random_;
  std::vector<Label> atoms_;
  std::vector<int> free_valence_;
  std::vector<Edge> bonds_;
  double target_ = 0;
};

}  // namespace

Dataset made_up_molecules(const Communicator& comm, Index count, std::uint64_t seed) {
  Dataset data;
  data.samples.partition = Partition::even(comm, count);
  data.samples.contents.graphs = true;
  data.targets.push_back({.name = "graph_attributes", .task = Task::regression});
  for (const Index i : indices(data.samples.partition.mine())) {
    MoleculeBuilder(Random(seed, i)).add_to(data);
  }
  data.fill_defaults();
  return data;
}

}  // namespace gramtile
