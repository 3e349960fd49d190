// Costly kernels. Graphs differ a hundredfold in size, so ranks get equal costs and not equal
// counts, and the values then travel to where they are wanted: that takes far less than a pair.
#pragma once

#include <functional>

#include "gram/panels.hpp"
#include "parallel/grid.hpp"
#include "parallel/routing.hpp"

namespace gramtile {

/// The positions in `costs` that go to part `me` of `parts`, costliest first, so that all parts get
/// about the same in every stretch of that order.
std::vector<Index> deal_by_cost(std::span<const double> costs, int parts, int me);

/// The costs of some of `samples`, on every rank. Collective.
std::vector<double> costs_of(const Communicator& comm, const Kernel& kernel,
                             const MappedSamples& samples, std::span<const Index> wanted);

/// A kernel value, by its positions in the lists of rows and of columns.
struct Entry {
  Index row;
  Index column;
  double value;
};

/// A part of a matrix that all ranks compute together, and that is small enough to hold.
struct Square {
  Range rows;
  Range columns;
};

/// How far the squares have come. Their order depends on their side alone, not on the ranks.
struct SquareProgress {
  Index side = 0;  ///< 0 until it is chosen.
  Index done = 0;
  double fraction = 0;
};

/// Some samples, as the rows or the columns of a matrix.
struct SampleList {
  const MappedSamples& samples;
  std::span<const Index> positions;
};

/// Takes this rank's entries of a square. Collective.
using SquareConsumer = std::function<void(const Square&, Buffer<Entry>)>;

/// Computes `kernel`, a part of the space's, between `rows` and the training samples `columns`.
/// Without `rows` it is that of `columns` with themselves, and each pair comes once, as a row that
/// is not before its column. It goes on from `progress`, which counts a square as it is consumed.
/// Collective.
void compute_balanced(Job& job, const Grid& grid, const FeatureSpace& space, const Kernel& kernel,
                      const std::optional<SampleList>& rows, std::span<const Index> columns,
                      const SquareConsumer& consume, SquareProgress* progress = nullptr);

/// Sends each entry to the rank `destination(entry)`. Collective.
template <class Destination>
Buffer<Entry> deliver(const Communicator& comm, const Buffer<Entry>& entries,
                      const Destination& destination) {
  return Routing(comm.size(), std::ssize(entries), [&](Index i) { return destination(entries[i]); })
      .send(comm, entries)
      .values;
}

}  // namespace gramtile
