#include "gram/median.hpp"

#include <cmath>

#include "gram/balance.hpp"
#include "parallel/fetch.hpp"

namespace gramtile {

double median_distance(Job& job, const FeatureSpace& space, const Kernel& kernel) {
  const Communicator& comm = job.comm();
  const MappedSamples& training = space.training();
  const Index count = std::min<Index>(training.size(), 1000);
  const std::vector<Index> samples = evenly_spaced(count, training.size());
  const Buffer<double> selves =
      Fetch(comm, training.partition, samples).fixed(kernel_diagonal(kernel, training.features));

  Buffer<double> squares;
  compute_balanced(job, {comm, GridShape::squarest(comm.size())}, space, kernel, {}, samples,
                   [&](const Square& /*square*/, const Buffer<Entry>& entries) {
                     for (const auto& [i, j, value] : entries) {
                       const double both = selves[i] + selves[j];
                       const double squared = both - 2 * value;
                       if (squared > 0 && squared >= kDistanceFloor * both)
                         squares.push_back(squared);
                     }
                   });
  squares = comm.concatenate(squares);
  if (squares.empty()) return 1;
  const auto root_at = [&](std::size_t place) {
    std::ranges::nth_element(squares, squares.begin() + static_cast<Index>(place));
    return std::sqrt(squares[place]);
  };
  const double lower = root_at((squares.size() - 1) / 2);
  return (lower + root_at(squares.size() / 2)) / 2;
}

}  // namespace gramtile
