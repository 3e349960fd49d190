#pragma once

#include <optional>

#include "core/table.hpp"
#include "linalg/distributed_matrix.hpp"

namespace gramtile {

/// Overwrites the lower triangle with its Cholesky factor. If the matrix is not positive definite,
/// returns the row at which that showed. Collective.
std::optional<Index> factorise_cholesky(DistributedMatrix& matrix);

/// Solves L·Lᵀ·X = B. Every rank gives all of B and gets all of X. Collective.
Table solve_cholesky(const DistributedMatrix& factor, const Table& right_sides);

/// A rough time for `factorise_cholesky`, from this rank's BLAS speed. 0 where it is negligible.
double cholesky_seconds(const Grid& grid, Index n);

}  // namespace gramtile
