// The inverse of D + F·Fᵀ, for a positive diagonal D and a tall F of which each rank has some rows.
// Woodbury's identity leaves only a small matrix to factorise. Both are collective.
#pragma once

#include "linalg/iteration.hpp"
#include "linalg/sparse.hpp"
#include "parallel/communicator.hpp"

namespace gramtile {

/// `transposed_factor` has a row for each column of F.
Operator woodbury_inverse(const Communicator& comm, std::vector<double> diagonal,
                          Table transposed_factor);
Operator woodbury_inverse(const Communicator& comm, std::vector<double> diagonal,
                          SparseRows factor);

}  // namespace gramtile
