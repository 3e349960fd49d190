// Parts and products of a distributed symmetric matrix. Lists and vectors are the same on all of
// its ranks, and everything is collective.
#pragma once

#include "linalg/distributed_matrix.hpp"

namespace gramtile {

/// The lower triangle of the rows and columns at the rising `positions`, from the lower triangle.
DistributedMatrix lower_part(const DistributedMatrix& matrix, std::span<const Index> positions);

std::vector<double> diagonal_of(const DistributedMatrix& matrix);

/// The others need both triangles.
/// Fills the top left of `block` with the rows and columns at the rising `positions`.
void gather_block(const DistributedMatrix& matrix, std::span<const Index> positions, Table& block);

/// Σ factors[k] · (column positions[k])
std::vector<double> combine_columns(const DistributedMatrix& matrix,
                                    std::span<const Index> positions,
                                    std::span<const double> factors);

Table multiply(const DistributedMatrix& matrix, const Table& vectors);

/// Turns the lower triangle of K into that of U·H·K·Hᵀ·U, where H subtracts the mean under these
/// `weights` and U holds their roots. Returns the weighted means of K's columns. Without
/// `subtract_means`, H is the identity.
std::vector<double> centre_lower(DistributedMatrix& matrix, std::span<const double> weights,
                                 bool subtract_means = true);

}  // namespace gramtile
