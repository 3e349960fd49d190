// The product is never formed. A vector over its vertices is one matrix for each label that both
// graphs have, and its adjacency matrix acts as A·X·Bᵀ for each kind of arc: whole rows are added
// along the first graph's arcs, and the sum is scattered along the second's.
#include "kernels/pairwise/product_graph.hpp"

#include <cmath>
#include <optional>

#include "core/scratch.hpp"
#include "kernels/adjacency.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/pairwise/product_graph.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace gramtile::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::ScalableTag<double> kTag;
constexpr Index kLanes = hn::MaxLanes(kTag);

class Product {
 public:
  Product(const Factor& x, const Factor& y)
      : starts_(std::ssize(x.classes)), matches_(std::ssize(x.kinds)) {
    Index widest = 0;
    for (std::size_t i = 0, j = 0; i < x.classes.size() && j < y.classes.size();) {
      const auto order = x.classes[i].label <=> y.classes[j].label;
      if (std::is_eq(order)) {
        starts_.data()[i] = std::exchange(size_, size_ + x.classes[i].size * y.classes[j].size);
        widest = std::max(widest, y.classes[j].size);
      }
      i += std::is_lteq(order) ? 1 : 0;
      j += std::is_gteq(order) ? 1 : 0;
    }
    for (std::size_t i = 0, j = 0; i < x.kinds.size() && j < y.kinds.size();) {
      const Factor::Kind& a = x.kinds[i];
      const Factor::Kind& b = y.kinds[j];
      const auto order = a.labels <=> b.labels;
      if (std::is_eq(order)) {
        matches_.data()[match_count_++] = {
            slice(x.arcs, a.arcs),
            slice(y.arcs, b.arcs),
            {starts_.data()[a.from_class], y.classes[b.from_class].size},
            {starts_.data()[a.to_class], y.classes[b.to_class].size}};
      }
      i += std::is_lteq(order) ? 1 : 0;
      j += std::is_gteq(order) ? 1 : 0;
    }
    // Rows are read in whole vectors, which may run past the last one.
    padded_ = (size_ / kLanes + 2) * kLanes;
    memory_.emplace(kVectors * padded_ + widest + kLanes);
  }

  [[nodiscard]] Index size() const { return size_; }

  /// One of the vectors that it has room for, with every entry set to `value`.
  double* vector(Index number, double value) {
    double* const values = memory_->data() + number * padded_;
    for (Index i = 0; i < padded_; i += kLanes) hn::Store(hn::Set(kTag, value), kTag, values + i);
    std::fill(values + size_, values + padded_, 0);
    return values;
  }

  /// Adds the adjacency matrix times `in` to `out`.
  void multiply(const double* in, double* out) {
    double* const sum = memory_->data() + kVectors * padded_;
    for (const Match& match : slice(matches_, {0, match_count_})) {
      const double* const rows = in + match.to.start;
      for (std::size_t first = 0, last = 0; first < match.x.size(); first = last) {
        while (last < match.x.size() && match.x[last].from == match.x[first].from) ++last;
        const double* source = rows + match.x[first].to * match.to.width;
        if (last - first > 1) {
          add_rows(rows, match.to.width, match.x.subspan(first, last - first), sum);
          source = sum;
        }
        double* const target = out + match.from.start + match.x[first].from * match.from.width;
        for (const Factor::Arc& arc : match.y) target[arc.from] += source[arc.to];
      }
    }
  }

  [[nodiscard]] double dot(const double* a, const double* b) const {
    auto sum = hn::Zero(kTag);
    for (Index i = 0; i < size_; i += kLanes) {
      sum = hn::MulAdd(hn::Load(kTag, a + i), hn::Load(kTag, b + i), sum);
    }
    return hn::GetLane(hn::SumOfLanes(kTag, sum));
  }

  /// target = keep·target + take·other
  void mix(double* target, double keep, const double* other, double take) const {
    for (Index i = 0; i < size_; i += kLanes) {
      const auto taken = hn::Mul(hn::Set(kTag, take), hn::Load(kTag, other + i));
      hn::Store(hn::MulAdd(hn::Set(kTag, keep), hn::Load(kTag, target + i), taken), kTag,
                target + i);
    }
  }

 private:
  static constexpr Index kVectors = 3;

  struct Block {
    Index start;
    Index width;
  };
  struct Match {
    std::span<const Factor::Arc> x;
    std::span<const Factor::Arc> y;
    Block from;
    Block to;
  };

  static void add_rows(const double* rows, Index width, std::span<const Factor::Arc> arcs,
                       double* sum) {
    for (Index j = 0; j < width; j += kLanes) {
      auto total = hn::Zero(kTag);
      for (const Factor::Arc& arc : arcs) {
        total = hn::Add(total, hn::LoadU(kTag, rows + arc.to * width + j));
      }
      hn::Store(total, kTag, sum + j);
    }
  }

  Scratch<Index> starts_;  ///< Of the block of each of the first graph's classes.
  Scratch<Match> matches_;
  Index match_count_ = 0;
  Index size_ = 0;
  Index padded_ = 0;
  std::optional<Scratch<double>> memory_;
};

/// 1ᵀ(I − decay·A)⁻¹1 by conjugate gradients. Its error is the square of the residual's, and the
/// method cannot converge without meeting a negative curvature if the series diverges.
double geometric_series(Product& product, double decay) {
  constexpr Index kMostIterations = 100'000;
  double* const residual = product.vector(0, 1);
  double* const direction = product.vector(1, 1);
  const auto size = static_cast<double>(product.size());
  double squared = size;
  double sum = 0;
  for (Index i = 0; squared > 1e-14 * size; ++i) {
    double* const image = product.vector(2, 0);
    product.multiply(direction, image);
    product.mix(image, -decay, direction, 1);
    const double curvature = product.dot(direction, image);
    if (!(curvature > 1e-12 * squared) || i == kMostIterations) return NAN;
    sum += squared * squared / curvature;
    product.mix(residual, 1, image, -squared / curvature);
    const double before = std::exchange(squared, product.dot(residual, residual));
    product.mix(direction, squared / before, residual, 1);
  }
  return sum;
}

/// Term by term. Each product gives two, since a walk is two halves that meet.
double summed_series(Product& product, const WalkWeights& weights) {
  double* half = product.vector(0, 1);  // √w(l) · A^(l/2) · 1
  auto sum = static_cast<double>(product.size());
  for (Index l = 0; l < weights.steps && std::isfinite(sum); l += 2) {
    double* const next = product.vector(1 - l / 2 % 2, 0);
    product.multiply(half, next);
    sum += weights.ratio(l + 1) * product.dot(half, next);
    if (l + 1 == weights.steps) break;
    product.mix(next, std::sqrt(weights.ratio(l + 1) * weights.ratio(l + 2)), next, 0);
    half = next;
    const double term = product.dot(half, half);
    sum += term;
    // A term is below 1 only once the terms are falling for good.
    if (term <= 1e-17 * std::min(sum, 1e10)) break;
  }
  return std::isnan(sum) ? INFINITY : sum;
}

double walks_in_product(const Factor& x, const Factor& y, const WalkWeights& weights) {
  Product product(x, y);
  return weights.may_diverge() ? geometric_series(product, weights.decay)
                               : summed_series(product, weights);
}

/// Power iteration. For any positive v, no eigenvalue is above the largest (A·v)ᵢ/vᵢ.
double radius_of_product(const Factor& x, const Factor& y) {
  Product product(x, y);
  double* const values = product.vector(0, 1);
  double bound = 0;
  for (int i = 0; i < 100; ++i) {
    double* const image = product.vector(1, 0);
    product.multiply(values, image);
    bound = 0;
    for (Index k = 0; k < product.size(); ++k) bound = std::max(bound, image[k] / values[k]);
    if (bound > 0) product.mix(values, 0.5, image, 0.5 / bound);
  }
  return bound;
}

}  // namespace gramtile::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gramtile {

HWY_EXPORT(walks_in_product);
HWY_EXPORT(radius_of_product);

void pack_factor(const Graph& graph, Buffer<std::byte>& bytes) {
  const VertexClasses<Label> grouped(graph.labels);
  std::vector<Factor::Class> classes(grouped.colours.size());
  std::vector<Vertex> places(graph.vertex_count());
  for (const Index v : grouped.order) {
    Factor::Class& own = classes[grouped.class_of[v]];
    own.label = graph.labels[v];
    places[v] = static_cast<Vertex>(own.size++);
  }
  std::vector<std::tuple<std::array<Label, 3>, Vertex, Vertex>> listed;
  for (const auto& [u, v, label] : graph.edges) {
    listed.emplace_back(std::array{graph.labels[u], graph.labels[v], label}, u, v);
    listed.emplace_back(std::array{graph.labels[v], graph.labels[u], label}, v, u);
  }
  std::ranges::sort(listed);
  std::vector<Factor::Kind> kinds;
  std::vector<Factor::Arc> arcs;
  for (const auto& [labels, from, to] : listed) {
    if (kinds.empty() || kinds.back().labels != labels) {
      kinds.push_back(
          {labels, grouped.class_of[from], grouped.class_of[to], {std::ssize(arcs), 0}});
    }
    arcs.push_back({places[from], places[to]});
    kinds.back().arcs.end = std::ssize(arcs);
  }
  pack(bytes, classes);
  pack(bytes, kinds);
  pack(bytes, arcs);
}

double product_walks(const Factor& x, const Factor& y, const WalkWeights& weights) {
  return HWY_DYNAMIC_DISPATCH(walks_in_product)(x, y, weights);
}

double product_radius(const Factor& x, const Factor& y) {
  return HWY_DYNAMIC_DISPATCH(radius_of_product)(x, y);
}

}  // namespace gramtile
#endif
