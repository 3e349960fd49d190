// Hash graph kernels (Morris et al. 2016) let a counting kernel see vertex attributes: they are its
// mean over several labellings by ⌊(g·a + b)/width⌋, with standardised attributes a, Gaussian g and
// uniform b (Datar et al. 2004). Near attributes often get the same label.
//
// Cost: `iterations` times the base kernel's. The trick: the labellings' features are kept apart in
// one map, so the counts stay whole and the mean is one division.
#include <bit>
#include <cmath>

#include "core/random.hpp"
#include "kernels/registry.hpp"
#include "kernels/sinks.hpp"

namespace gramtile {
namespace {

class HashedLabels final : public FeatureMap {
 public:
  HashedLabels(Arguments& arguments, std::shared_ptr<const FeatureMap> base)
      : base_(std::move(base)),
        iterations_(arguments.integer("iterations", 1, 100'000)),
        width_(arguments.positive("width")),
        labels_(arguments.flag("labels")) {
    const std::uint64_t seed = arguments.seed();
    if (arguments.training() == nullptr) return;
    const Index dimension = arguments.required_attributes();
    moments_ = arguments.training()->attribute_moments();
    directions_ = Table(iterations_, dimension);
    for (Index i = 0; i < iterations_; ++i) {
      Random random(seed, i);
      shifts_.push_back(random.uniform() * width_);
      for (double& entry : directions_.row(i)) entry = random.normal();
    }
  }

  void count(const Sample& sample, FeatureSink& sink) const override {
    const Table standard = standardised(sample.graph);
    std::vector<Label> labels(standard.rows());
    Sample relabelled = sample;
    relabelled.graph.labels = labels;
    FeatureBatch batch(sink);
    for (Index i = 0; i < iterations_; ++i) {
      const std::span<const double> direction = directions_.row(i);
      for (Index v = 0; v < standard.rows(); ++v) {
        const double place = std::inner_product(direction.begin(), direction.end(),
                                                standard.row(v).begin(), shifts_[i]);
        const auto bin = std::bit_cast<Label>(std::floor(place / width_) + 0.0);  // no -0
        labels[v] = static_cast<Label>(hash_words(bin, labels_ ? sample.graph.labels[v] : 0).low);
      }
      visit_features(*base_, relabelled, [&](const Key& key, double count) {
        batch.add(hash_words(key.low, key.high, i), count);
      });
    }
    batch.flush();
  }

  [[nodiscard]] Index iterations() const { return iterations_; }
  [[nodiscard]] bool uses_attributes() const override { return true; }
  [[nodiscard]] bool whole_counts() const override { return base_->whole_counts(); }
  [[nodiscard]] double rough_seconds(const Sample& sample) const override {
    return static_cast<double>(iterations_) * base_->rough_seconds(sample);
  }
  [[nodiscard]] std::string cheaper_choice() const override { return base_->cheaper_choice(); }

 private:
  /// An attribute that is constant in the training set counts for nothing.
  [[nodiscard]] Table standardised(const Graph& graph) const {
    Table standard(graph.vertex_count(), moments_.columns());
    for (Index v = 0; v < standard.rows(); ++v) {
      const std::span<const double> attributes = graph.attributes_of(v);
      for (Index k = 0; k < standard.columns(); ++k) {
        if (moments_(1, k) > 0) standard(v, k) = (attributes[k] - moments_(0, k)) / moments_(1, k);
      }
    }
    return standard;
  }

  std::shared_ptr<const FeatureMap> base_;
  Index iterations_;
  double width_;
  bool labels_;
  Table moments_;
  Table directions_;
  std::vector<double> shifts_;
};

Kernel::Definition make_hash_graph(Arguments& arguments) {
  const auto* const base = std::get_if<Kernel::Counting>(&arguments.operand().definition);
  if (base == nullptr || base->features->part() != Part::graph) {
    arguments.refuse_operand("a counting kernel on graphs, such as wl or shortest_path");
  }
  const auto map = std::make_shared<HashedLabels>(arguments, base->features);
  return Kernel::Counting{map, base->overlap,
                          base->divisor * static_cast<double>(map->iterations())};
}

}  // namespace

KernelEntry hash_graph_entry() {
  return {.name = "hash_graph",
          .description = "mean of the counting kernel K over random labellings by attributes",
          .default_operand = "wl",
          .parameters = {{"iterations", "20"}, {"width", "1"}, {"labels", "true"}, {"seed", "0"}},
          .make = make_hash_graph};
}

}  // namespace gramtile
