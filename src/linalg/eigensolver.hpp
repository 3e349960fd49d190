#pragma once

#include <vector>

#include "core/table.hpp"
#include "linalg/distributed_matrix.hpp"

namespace gramtile {

struct Eigenpairs {
  std::vector<double> values;  ///< Largest first.
  Table vectors;               ///< This rank's share of the rows; column j belongs to values[j].
};

/// The `count` largest eigenpairs of a symmetric matrix given by its lower triangle. Collective.
Eigenpairs largest_eigenpairs(DistributedMatrix matrix, Index count, const Partition& partition);

/// The memory that this takes on the fullest rank, the matrix included. Refuses an order that is
/// past ScaLAPACK's 32-bit workspaces.
double eigensolver_bytes(const Grid& grid, Index n, Index count);

/// A rough time for it, from this rank's BLAS speed. 0 where it is negligible.
double eigensolver_seconds(const Grid& grid, Index n, Index count);

}  // namespace gramtile
