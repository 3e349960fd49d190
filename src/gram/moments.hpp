#pragma once

#include "data/samples.hpp"

namespace gramtile {

/// A row of the means of the vertex attributes, and one of their standard deviations. They have
/// the same bits in any order of the vertices and on any number of ranks. Collective.
Table attribute_moments(const Communicator& comm, const Samples& samples);

}  // namespace gramtile
