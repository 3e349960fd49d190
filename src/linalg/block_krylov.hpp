#pragma once

#include "linalg/dense.hpp"
#include "linalg/iteration.hpp"
#include "parallel/partition.hpp"

namespace gramtile {

/// The largest eigenpairs of a symmetric operator, by block Lanczos with thick restarts. Each pass
/// adds the residuals of the best pairs so far to an orthonormal basis. A block is wider than the
/// count that is wanted, so a repeated eigenvalue is found as often as it occurs.
class BlockKrylov final : public Iteration {
 public:
  /// It finishes when each ‖A·v − λ·v‖ is at most `tolerance` × λ₁, or at most `noise`.
  BlockKrylov(Communicator comm, Partition rows, Operator matrix, Index count, double tolerance,
              double noise);

  /// What it holds at once on each rank.
  static double bytes(Index n, Index count, int ranks);
  /// The part of that which only a call of `state` needs.
  static double state_bytes(Index n, Index count);
  static Index block_width(Index count);

  void step() override;
  [[nodiscard]] Buffer<double> state() const override;
  void restore(std::span<const double> state) override;

  /// With this rank's rows of the vectors.
  [[nodiscard]] Eigenpairs pairs();

 private:
  [[nodiscard]] Tile used(Table& table) const {
    return tile_of(table).part({0, table.rows()}, {0, size_});
  }
  [[nodiscard]] Table best_combinations(Index count) const;
  void orthonormalise(Table& block);
  void append(const Table& vectors, const Table& images);
  void extract();

  Communicator comm_;
  Partition rows_;
  Operator matrix_;
  Index count_;
  double tolerance_;
  double noise_;
  Index width_;
  Index size_ = 0;
  Table basis_;
  Table images_;
  Table projection_;  ///< basisᵀ · images
  Eigenpairs ritz_;   ///< Of the projection.
  Table next_;        ///< The directions to add.
};

}  // namespace gramtile
