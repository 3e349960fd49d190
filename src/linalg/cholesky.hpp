// Everything is collective. T is double or float.
#pragma once

#include <optional>

#include "core/table.hpp"
#include "linalg/distributed_matrix.hpp"

namespace gramtile {

/// Overwrites the lower triangle with its Cholesky factor. If the matrix is not positive definite,
/// returns the row at which that showed.
template <class T>
std::optional<Index> factorise_cholesky(Distributed<T>& matrix);

/// Solves L·Lᵀ·X = B. Every rank gives all of B and gets all of X.
template <class T>
Table solve_cholesky(const Distributed<T>& factor, const Table& right_sides);

/// Overwrites `sides` with L⁻¹·sides.
void solve_lower(const DistributedMatrix& factor, DistributedMatrix& sides);

/// Overwrites the factor with the lower triangle of (L·Lᵀ)⁻¹.
void invert_cholesky(DistributedMatrix& factor);

/// The operations of a matrix product that takes as long as `factorise_cholesky`. Not collective.
double cholesky_flops(Index n);

/// A rough time for `factorise_cholesky` in double precision, from this rank's BLAS speed. 0 where
/// it is negligible. Not collective.
double cholesky_seconds(int ranks, Index n);

}  // namespace gramtile
