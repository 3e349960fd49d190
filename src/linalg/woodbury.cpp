#include "linalg/woodbury.hpp"

#include <cmath>

#include "linalg/shares.hpp"

namespace gramtile {
namespace {

/// A dense matrix with the methods of `SparseRows`.
struct DenseRows {
  Table turned;

  [[nodiscard]] Table times(const Table& dense) const {
    return product_of(transposed(turned), dense);
  }
  [[nodiscard]] Table transposed_times(const Table& dense) const {
    return product_of(turned, dense);
  }
  [[nodiscard]] Table gram() const { return lower_row_products(turned); }
  void scale_rows(std::span<const double> factors) {
    for (Index k = 0; k < turned.rows(); ++k) {
      std::ranges::transform(turned.row(k), factors, turned.row(k).begin(), std::multiplies());
    }
  }
};

// With S = D^(−1/2) and G = S·F, the inverse is S·(I − G·(I + GᵀG)⁻¹·Gᵀ)·S.
template <class Rows>
Operator inverse_through_core(const Communicator& comm, std::vector<double> scales, Rows factor) {
  for (double& scale : scales) scale = 1 / std::sqrt(scale);
  factor.scale_rows(scales);
  Table core = factor.gram();
  // In pieces, since MPI takes as much memory again as it is given.
  constexpr Index kPiece = Index{1} << 18;
  const std::span<double> entries = core.values();
  const Range all{0, std::ssize(entries)};
  for (Index first = 0; first < all.end; first += kPiece) {
    comm.reduce(Reduction::sum, slice(entries, all.window(first, kPiece)));
  }
  for (Index k = 0; k < core.rows(); ++k) core(k, k) += 1;
  comm.together([&] { factorise_local_cholesky(core); });

  return [comm, scales = std::move(scales), factor = std::make_shared<Rows>(std::move(factor)),
          core = std::make_shared<Table>(std::move(core))](Table vectors) {
    scale_rows(vectors, scales);
    Table small = factor->transposed_times(vectors);
    comm.reduce(Reduction::sum, small.values());
    solve_local_cholesky(*core, small);
    add_scaled_columns(vectors, factor->times(small), std::vector<double>(vectors.columns(), -1));
    scale_rows(vectors, scales);
    return vectors;
  };
}

}  // namespace

Operator woodbury_inverse(const Communicator& comm, std::vector<double> diagonal,
                          Table transposed_factor) {
  return inverse_through_core(comm, std::move(diagonal), DenseRows{std::move(transposed_factor)});
}

Operator woodbury_inverse(const Communicator& comm, std::vector<double> diagonal,
                          SparseRows factor) {
  return inverse_through_core(comm, std::move(diagonal), std::move(factor));
}

}  // namespace gramtile
