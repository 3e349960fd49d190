// The random walk kernel (Gärtner, Flach and Wrobel 2003): Σ over l of w(l) × the pairs of walks of
// l edges, one in each graph, with the same labels.
//
// Cost: a few products with the product graph for each pair, each of about vertices × edges. The
// trick: without labels every pair of walks counts, so the kernel is the dot product of each
// graph's own √w(l) × walks of l edges, taken until the rest is below rounding.
#include <cmath>

#include "core/hash.hpp"
#include "kernels/pairwise/product_graph.hpp"
#include "kernels/registry.hpp"
#include "kernels/sinks.hpp"

namespace gramtile {
namespace {

/// `radius` is the largest eigenvalue of a graph's product with itself.
[[noreturn]] void throw_divergent(double radius) {
  const double unit = std::pow(10, std::floor(std::log10(0.99 / radius)));
  throw UnfitSample(
      fmt::format("the series of walks diverges, or all but: it needs decay < 1/{:.6g} = {:.6g}; "
                  "use decay={:.1g}, a finite number of steps, or weights=exponential",
                  radius, 1 / radius, std::floor(0.99 / radius / unit) * unit),
      radius);
}

/// √w(l) × the walks of l edges, from l = 0 on.
std::vector<double> walk_series(const Graph& graph, const WalkWeights& weights) {
  constexpr Index kMostTerms = 2'000'000;
  std::vector<double> ends(graph.vertex_count(), 1);
  std::vector<double> next(ends.size());
  const auto n = static_cast<double>(ends.size());
  std::vector<double> series{n};
  double self = n * n;
  double squared = n;
  for (Index l = 1;
       l <= weights.steps && std::isfinite(self) && n * squared > 1e-30 * std::min(self, 1e20);
       ++l) {
    const double scale = std::sqrt(weights.ratio(l));
    std::ranges::fill(next, 0);
    for (const Edge& edge : graph.edges) {
      next[edge.from] += scale * ends[edge.to];
      next[edge.to] += scale * ends[edge.from];
    }
    ends.swap(next);
    series.push_back(std::reduce(ends.begin(), ends.end()));
    self += series.back() * series.back();
    const double before =
        std::exchange(squared, std::inner_product(ends.begin(), ends.end(), ends.begin(), 0.0));
    // This growth rises towards decay × radius, and soon arrives.
    const double growth = squared / before;
    const bool settled = l >= 200 || squared > 1e100;
    if (weights.may_diverge() && ((growth > 1 - 1e-9 && settled) || l == kMostTerms)) {
      throw_divergent(growth / weights.decay);
    }
  }
  return series;
}

class UnlabelledWalks final : public FeatureMap {
 public:
  explicit UnlabelledWalks(const WalkWeights& weights) : weights_(weights) {}

  void count(const Sample& sample, FeatureSink& sink) const override {
    FeatureBatch batch(sink);
    Index length = 0;
    for (const double term : walk_series(sample.graph, weights_))
      batch.add(hash_words(length++), term);
    batch.flush();
  }
  [[nodiscard]] bool whole_counts() const override { return false; }

 private:
  WalkWeights weights_;
};

class LabelledWalks final : public PairwiseKernel {
 public:
  explicit LabelledWalks(const WalkWeights& weights) : weights_(weights) {}

  void prepare(const Sample& sample, Buffer<std::byte>& bytes) const override {
    const std::size_t start = bytes.size();
    pack_factor(sample.graph, bytes);
    Packed own = Packed(bytes).subspan(start);
    const Factor factor(own);
    // Social networks have one label throughout, and are too large for products.
    const bool plain = factor.classes.size() == 1 && factor.kinds.size() == 1;
    pack(bytes, plain ? walk_series(sample.graph, weights_) : std::vector<double>());
  }

  [[nodiscard]] double value(Packed x, Packed y) const override {
    const Factor a(x);
    const Factor b(y);
    const auto a_series = unpack<double>(x);
    const auto b_series = unpack<double>(y);
    const auto terms = static_cast<Index>(std::min(a_series.size(), b_series.size()));
    if (terms > 0 && a.kinds[0].labels == b.kinds[0].labels) {
      return std::inner_product(a_series.begin(), a_series.begin() + terms, b_series.begin(), 0.0);
    }
    const double walks = product_walks(a, b, weights_);
    if (std::isnan(walks)) throw_divergent(product_radius(a, b));
    return walks;
  }

  [[nodiscard]] double cost(Packed x) const override {
    const Factor factor(x);
    if (!unpack<double>(x).empty()) return 10;
    double vertices = 0;
    for (const Factor::Class& each : factor.classes) vertices += static_cast<double>(each.size);
    return 10 + std::sqrt(vertices * (vertices + static_cast<double>(factor.arcs.size())));
  }

 private:
  WalkWeights weights_;
};

/// The largest power of ten below 1/degree², for which every series converges.
std::string safe_decay(TrainingSet& training) {
  const Index degree = std::max<Index>(training.largest_degree(), 1);
  return fmt::format("1e-{}", std::to_string(degree * degree).size());
}

Kernel::Definition make_random_walk(Arguments& arguments) {
  WalkWeights weights;
  arguments.settle("decay", safe_decay);
  if (!arguments.is_auto("decay")) weights.decay = arguments.positive("decay");
  if (!arguments.is("steps", "inf")) weights.steps = arguments.integer("steps", 0, 1'000'000);
  weights.exponential = arguments.choice("weights", {"geometric", "exponential"}) == 1;
  if (arguments.flag("labels")) return Kernel::Pairwise(std::make_shared<LabelledWalks>(weights));
  return Kernel::Counting{std::make_shared<UnlabelledWalks>(weights)};
}

}  // namespace

KernelEntry random_walk_entry() {
  return {.name = "random_walk",
          .description = "counts pairs of walks with equal labels; weights may be exponential",
          .parameters = {{"decay", "auto"},
                         {"labels", "true"},
                         {"steps", "inf"},
                         {"weights", "geometric"}},
          .make = make_random_walk};
}

}  // namespace gramtile
