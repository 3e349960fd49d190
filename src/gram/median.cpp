#include "gram/median.hpp"

#include <cmath>

#include "gram/panels.hpp"
#include "parallel/fetch.hpp"

namespace gramtile {

double median_distance(Job& job, const FeatureSpace& space, const Kernel& kernel) {
  const Communicator& comm = job.comm();
  const MappedSamples& training = space.training();
  const Index count = std::min<Index>(training.size(), 1000);
  std::vector<Index> samples = indices({0, count});
  for (Index& sample : samples) sample = sample * training.size() / count;

  std::vector<double> diagonal;
  comm.together([&] { diagonal = kernel_diagonal(kernel, training.features); });
  const Buffer<double> selves = Fetch(comm, training.partition, samples).fixed(diagonal);
  const Range mine = Partition::even(comm, count).mine();
  Table values(mine.size(), count);
  ColumnPanel(job, space, samples, kernel)
      .tiles(job, training, slice(samples, mine))
      ->fill(0, 0, {values.values().data(), values.rows(), count, count});

  Buffer<double> squares;
  for (Index i = mine.begin; i < mine.end; ++i) {
    for (Index j = 0; j < i; ++j) {
      const double both = selves[i] + selves[j];
      const double squared = both - 2 * values(i - mine.begin, j);
      if (squared > 0 && squared >= kDistanceFloor * both) squares.push_back(squared);
    }
  }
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
