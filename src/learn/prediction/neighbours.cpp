#include "learn/prediction/neighbours.hpp"

#include <cmath>

#include "parallel/fetch.hpp"
#include "parallel/routing.hpp"

namespace gramtile {
namespace {

struct Neighbour {
  Index row;
  double square;
  Index sample;

  friend bool operator<(const Neighbour& a, const Neighbour& b) {
    return std::tie(a.row, a.square, a.sample) < std::tie(b.row, b.square, b.sample);
  }
};

/// `heap` keeps the `count` nearest, with the furthest of them in front.
void consider(std::vector<Neighbour>& heap, Index count, const Neighbour& neighbour) {
  if (std::ssize(heap) == count) {
    if (!(neighbour < heap.front())) return;
    std::ranges::pop_heap(heap, std::less());
    heap.pop_back();
  }
  heap.push_back(neighbour);
  std::ranges::push_heap(heap, std::less());
}

}  // namespace

Table nearest_neighbours(Job& job, const FeatureSpace& space, const TrainingTiles& tiles,
                         const MappedSamples& samples, std::span<const Index> rows, Index count) {
  const Communicator& comm = job.comm();
  const MappedSamples& training = space.training();
  const Buffer<double> row_selves = Fetch(comm, samples.partition, rows).fixed(samples.diagonal);
  const Buffer<double> selves =
      Fetch(comm, training.partition, tiles.columns()).fixed(training.diagonal);
  std::vector<std::vector<Neighbour>> heaps(rows.size());
  tiles.for_each(
      job, samples, rows, [&](const Tile& tile, std::span<const Index> places, Range columns) {
        for (Index r = 0; r < tile.rows; ++r) {
          std::vector<Neighbour>& heap = heaps[places[r]];
          for (Index j = columns.begin; j < columns.end; ++j) {
            const double both = row_selves[places[r]] + selves[j];
            const double square = both - 2 * tile.row(r)[j - columns.begin];
            consider(heap, count,
                     {places[r], square >= kDistanceFloor * both ? square : 0, tiles.columns()[j]});
          }
        }
      });

  Buffer<Neighbour> found;
  for (const std::vector<Neighbour>& heap : heaps)
    found.insert(found.end(), heap.begin(), heap.end());
  found =
      Routing(comm.size(), std::ssize(found), [&](Index k) { return found[k].row % comm.size(); })
          .send(comm, found)
          .values;
  std::ranges::sort(found, std::less());
  Table nearest(std::ssize(rows), 2 * count);
  std::vector<Index> taken(rows.size());
  for (const auto& [row, square, sample] : found) {
    if (taken[row] == count) continue;
    nearest(row, taken[row]) = static_cast<double>(sample);
    nearest(row, count + taken[row]++) = std::sqrt(square);
  }
  comm.reduce(Reduction::sum, nearest.values());
  return nearest;
}

}  // namespace gramtile
