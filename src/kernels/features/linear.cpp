// The dot product of vectors, dense or sparse. Each coordinate is a feature with a real weight, so
// coordinates that most samples have go through the dense lines of the tile path, and the others
// through its lists.
#include "core/hash.hpp"
#include "core/scratch.hpp"
#include "kernels/registry.hpp"

namespace gramtile {
namespace {

class Linear final : public FeatureMap {
 public:
  void count(const Sample& sample, FeatureSink& sink) const override {
    const Range all{0, std::ssize(sample.vector)};
    Scratch<Key> keys(all.size());
    Scratch<double> weights(all.size());
    std::ranges::transform(sample.vector, keys.data(), hash_words<Index>, &Coordinate::index);
    std::ranges::transform(sample.vector, weights.data(), &Coordinate::value);
    sink.add(slice(keys, all), slice(weights, all));
  }

  [[nodiscard]] Part part() const override { return Part::vector; }
  [[nodiscard]] bool whole_counts() const override { return false; }
};

}  // namespace

KernelEntry linear_entry() {
  return {.name = "linear", .description = "dot product of vectors", .make = [](Arguments&) {
            return Kernel::Counting{std::make_shared<Linear>()};
          }};
}

}  // namespace gramtile
