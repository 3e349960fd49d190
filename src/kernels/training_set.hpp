#pragma once

#include "core/key.hpp"
#include "core/table.hpp"
#include "data/samples.hpp"

namespace gramtile {

struct Kernel;

/// The columns at the start of each row of an embedding, which hold a key 32 bits at a time.
inline constexpr Index kKeyColumns = 4;

inline Key key_in(std::span<const double> row) {
  const auto word = [&](int i) {
    return static_cast<std::uint64_t>(row[i]) << 32 | static_cast<std::uint64_t>(row[i + 1]);
  };
  return {word(0), word(2)};
}

inline void put_key(const Key& key, std::span<double> row) {
  std::ranges::copy(
      std::array{key.low >> 32, key.low & UINT32_MAX, key.high >> 32, key.high & UINT32_MAX},
      row.begin());
}

/// What kernels ask of the training set, to fix the parameters that come from data. The answers do
/// not depend on the ranks. Everything but `contents` is collective.
class TrainingSet {
 public:
  virtual ~TrainingSet() = default;

  [[nodiscard]] virtual const Contents& contents() const = 0;
  virtual Index largest_degree() = 0;
  /// Between samples in the kernel's feature space.
  virtual double median_distance(const Kernel& kernel) = 0;
  /// A row of the vertex attributes' means, and one of their standard deviations.
  virtual Table attribute_moments() = 0;
  /// For `deep`: a row for each of the commonest features of `base`, with its key and its vector.
  virtual Table embedding(const Kernel& base, Index dimensions, Index vocabulary) = 0;
};

}  // namespace gramtile
