#pragma once

#include <optional>
#include <string>
#include "parallel/grid.hpp"

namespace gramtile {

/// The largest blocks that each kind of work gains from. The reduction to tridiagonal form works a
/// column at a time.
inline constexpr Index kCholeskyBlock = 256;
inline constexpr Index kEigensolverBlock = 64;
inline constexpr Index kStreamingBlock = 256;
inline constexpr Index kPredictionBlock = 128;

/// Blocks up to `largest` that share a matrix of order n well, unless the user `asked` for a size.
Index block_size(GridShape shape, Index n, Index largest, std::optional<Index> asked);
GridShape parse_shape(const std::string& text, int ranks);

}  // namespace gramtile
