#include "linalg/sparse.hpp"

#include "core/threads.hpp"

namespace gramtile {
namespace {

template <Index kCount>
struct Width {};

/// Calls work(first column, width as a type) for groups of columns, whose sums then stay in
/// registers.
template <class Work>
void in_column_groups(Index columns, const Work& work) {
  Index first = 0;
  for (; first + 8 <= columns; first += 8) work(first, Width<8>());
  for (; first + 4 <= columns; first += 4) work(first, Width<4>());
  for (; first < columns; ++first) work(first, Width<1>());
}

}  // namespace

Table SparseRows::times(const Table& dense) const {
  const Index stride = dense.columns();
  Table product(rows(), stride);
  parallel_for(thread_count(), [&, parts = thread_count()](Index part, int /*thread*/) {
    const Range mine = Range{0, rows()}.piece(part, parts);
    for (Index i = mine.begin; i < mine.end; ++i) {
      in_column_groups(stride, [&]<Index kCount>(Index first, Width<kCount>) {
        std::array<double, kCount> sums{};
        for (Index e = columns.offsets[i]; e < columns.offsets[i + 1]; ++e) {
          const double* const row = dense.values().data() + columns.values[e] * stride + first;
#pragma GCC unroll 8
          for (Index j = 0; j < kCount; ++j) sums[j] += values[e] * row[j];
        }
        std::ranges::copy(sums, &product(i, first));
      });
    }
  });
  return product;
}

Table SparseRows::transposed_times(const Table& dense) const {
  const Index stride = dense.columns();
  std::vector<Table> parts(thread_count());
  parallel_for(std::ssize(parts), [&](Index part, int /*thread*/) {
    double* const sums = (parts[part] = Table(width, stride)).values().data();
    const Range mine = Range{0, rows()}.piece(part, std::ssize(parts));
    for (Index i = mine.begin; i < mine.end; ++i) {
      in_column_groups(stride, [&]<Index kCount>(Index first, Width<kCount>) {
        std::array<double, kCount> factors{};
        std::copy_n(&dense.row(i)[first], kCount, factors.begin());
        for (Index e = columns.offsets[i]; e < columns.offsets[i + 1]; ++e) {
          double* const row = sums + columns.values[e] * stride + first;
          const double value = values[e];
#pragma GCC unroll 8
          for (Index j = 0; j < kCount; ++j) row[j] += value * factors[j];
        }
      });
    }
  });
  const std::span<double> total = parts[0].values();
  for (const Table& part : std::span(parts).subspan(1)) {
    std::ranges::transform(total, part.values(), total.begin(), std::plus());
  }
  return std::move(parts[0]);
}

Table SparseRows::gram() const {
  Table gram(width, width);
  for (Index i = 0; i < rows(); ++i) {
    const Range row = columns.range(i);
    for (Index a = row.begin; a < row.end; ++a) {
      for (Index b = row.begin; b <= a; ++b) {
        const auto [low, high] = std::minmax(columns.values[a], columns.values[b]);
        gram(high, low) += values[a] * values[b];
      }
    }
  }
  return gram;
}

void SparseRows::scale_rows(std::span<const double> factors) {
  for (Index i = 0; i < rows(); ++i) {
    for (double& value : slice(values, columns.range(i))) value *= factors[i];
  }
}

}  // namespace gramtile
