// Deep graph kernels (Yanardag and Vishwanathan 2015): φ(x)ᵀ·M·φ(y), where M says how alike the
// features of a counting kernel are, from how often they occur together in the training set.
//
// The trick: M = E·Eᵀ has few dimensions, so the kernel is a dot product of the short vectors Eᵀφ.
#include <unordered_map>

#include "core/hash.hpp"
#include "kernels/registry.hpp"
#include "kernels/sinks.hpp"

namespace gramtile {
namespace {

class EmbeddedFeatures final : public FeatureMap {
 public:
  EmbeddedFeatures(Arguments& arguments, std::shared_ptr<const FeatureMap> base)
      : base_(std::move(base)) {
    const Index dimensions = arguments.integer("dimensions", 1, 40'000);
    const Index vocabulary = arguments.integer("vocabulary", 1, 40'000);
    if (arguments.training() == nullptr) return;
    embedding_ = arguments.training()->embedding(arguments.operand(), dimensions, vocabulary);
    for (Index row = 0; row < embedding_.rows(); ++row) rows_[key_in(embedding_.row(row))] = row;
  }

  void count(const Sample& sample, FeatureSink& sink) const override {
    std::vector<double> sum(embedding_.columns() - kKeyColumns);
    // In the order of the keys, so that renumbering the vertices changes no rounding.
    for (const auto& [key, count] : counts_of(*base_, sample)) {
      const auto found = rows_.find(key);
      if (found == rows_.end()) continue;
      const auto vector = embedding_.row(found->second).subspan(kKeyColumns);
      for (std::size_t k = 0; k < sum.size(); ++k) sum[k] += count * vector[k];
    }
    FeatureBatch batch(sink);
    for (std::size_t k = 0; k < sum.size(); ++k) batch.add(hash_words(k), sum[k]);
    batch.flush();
  }

  [[nodiscard]] Part part() const override { return base_->part(); }
  [[nodiscard]] bool uses_attributes() const override { return base_->uses_attributes(); }
  [[nodiscard]] bool whole_counts() const override { return false; }

 private:
  std::shared_ptr<const FeatureMap> base_;
  Table embedding_;
  std::unordered_map<Key, Index, KeyHash> rows_;
};

Kernel::Definition make_deep(Arguments& arguments) {
  const auto* const base = std::get_if<Kernel::Counting>(&arguments.operand().definition);
  if (base == nullptr || base->overlap != Overlap::product) {
    arguments.refuse_operand("a dot product of counts, such as wl or shortest_path");
  }
  return Kernel::Counting{std::make_shared<EmbeddedFeatures>(arguments, base->features),
                          Overlap::product, base->divisor};
}

}  // namespace

KernelEntry deep_entry() {
  return {.name = "deep",
          .description = "the counting kernel K, with features that occur together made alike",
          .default_operand = "wl",
          .parameters = {{"dimensions", "32"}, {"vocabulary", "2000"}},
          .make = make_deep};
}

}  // namespace gramtile
