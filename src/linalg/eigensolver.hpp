#pragma once

#include <vector>

#include "linalg/dense.hpp"
#include "linalg/distributed_matrix.hpp"

namespace gramtile {

/// The `count` largest eigenpairs of a symmetric matrix given by its lower triangle, with this
/// rank's share of the vectors' rows. Collective.
Eigenpairs largest_eigenpairs(DistributedMatrix matrix, Index count, const Partition& partition);

/// The memory that this takes on the fullest rank, the matrix included.
double eigensolver_bytes(GridShape shape, Index block, Index n, Index count);

/// Whether its workspaces are within ScaLAPACK's 32-bit indices.
bool eigensolver_is_indexable(GridShape shape, Index block, Index n, Index count);
/// Refuses if not, and says how many ranks would do.
void require_eigensolver_indexable(GridShape shape, Index block, Index n, Index count);

/// A rough time for it, from this rank's BLAS speed. 0 where it is negligible.
double eigensolver_seconds(int ranks, Index n, Index count);

}  // namespace gramtile
