#include "kernels/explicit_map.hpp"

#include <cmath>

#include "core/hash.hpp"
#include "kernels/sinks.hpp"

namespace gramtile {
namespace {

bool is_constant(const Kernel& kernel) {
  return std::holds_alternative<Kernel::Constant>(kernel.definition);
}

void scale_counts(KeyedCounts& counts, double factor) {
  for (auto& entry : counts) entry.second *= factor;
}

KeyedCounts base_counts(const Kernel::Counting& kernel, const Sample& sample) {
  KeyedCounts counts = counts_of(*kernel.features, sample);
  if (kernel.overlap == Overlap::minimum) {
    for (const auto& [key, count] : std::exchange(counts, {})) {
      for (Index unit = 0; unit < static_cast<Index>(count); ++unit) {
        counts.emplace_back(hash_words(key.low, key.high, unit), 1);
      }
    }
  }
  scale_counts(counts, 1 / std::sqrt(kernel.divisor));
  return counts;
}

KeyedCounts explicit_counts(const Kernel& kernel, const Sample& sample) {
  if (const auto* constant = std::get_if<Kernel::Constant>(&kernel.definition)) {
    return {{hash_words(0), std::sqrt(constant->value)}};
  }
  if (const auto* counting = std::get_if<Kernel::Counting>(&kernel.definition)) {
    return base_counts(*counting, sample);
  }
  KeyedCounts counts;
  const auto* const combination = std::get_if<Kernel::Combination>(&kernel.definition);
  if (combination == nullptr) {
    counts = explicit_counts(kernel.operands[0], sample);
    double self = 0;
    for (const auto& [key, count] : counts) self += count * count;
    scale_counts(counts, self > 0 ? 1 / std::sqrt(self) : 0);
  } else if (*combination == Kernel::Combination::sum) {
    for (std::size_t i = 0; i < kernel.operands.size(); ++i) {
      for (const auto& [key, count] : explicit_counts(kernel.operands[i], sample)) {
        counts.emplace_back(hash_words(key.low, key.high, i), count);
      }
    }
  } else {
    const Kernel& scaled = *std::ranges::min_element(kernel.operands, {}, is_constant);
    counts = explicit_counts(scaled, sample);
    for (const Kernel& operand : kernel.operands) {
      if (&operand != &scaled) scale_counts(counts, explicit_counts(operand, sample)[0].second);
    }
  }
  return counts;
}

class ExplicitMap final : public FeatureMap {
 public:
  explicit ExplicitMap(Kernel kernel) : kernel_(std::move(kernel)) {}

  void count(const Sample& sample, FeatureSink& sink) const override {
    FeatureBatch batch(sink);
    for (const auto& [key, count] : explicit_counts(kernel_, sample)) batch.add(key, count);
    batch.flush();
  }
  [[nodiscard]] bool whole_counts() const override { return false; }

 private:
  Kernel kernel_;
};

}  // namespace

bool has_explicit_map(const Kernel& kernel) {
  if (!std::ranges::all_of(kernel.operands, has_explicit_map)) return false;
  if (const auto* combination = std::get_if<Kernel::Combination>(&kernel.definition)) {
    return *combination == Kernel::Combination::sum ||
           std::ranges::count_if(kernel.operands, std::not_fn(is_constant)) <= 1;
  }
  return is_constant(kernel) || std::holds_alternative<Kernel::Counting>(kernel.definition) ||
         kernel.name == "normalize";
}

Kernel::Counting explicit_map(const Kernel& kernel) {
  const auto* const counting = std::get_if<Kernel::Counting>(&kernel.definition);
  if (counting != nullptr && counting->overlap == Overlap::product && counting->divisor == 1) {
    return *counting;
  }
  return {std::make_shared<ExplicitMap>(kernel)};
}

}  // namespace gramtile
