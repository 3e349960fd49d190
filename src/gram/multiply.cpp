#include "gram/multiply.hpp"

#include "core/scratch.hpp"
#include "core/threads.hpp"
#include "gram/balance.hpp"
#include "parallel/fetch.hpp"

namespace gramtile {
namespace {

/// This rank's positions in a list of samples that lies along `axis`. Collective.
std::vector<Index> held_along(const Communicator& comm, const BlockCyclic& axis,
                              const FeatureSpace& space, const SampleList& list) {
  if (!space.is_costly()) return axis.held();
  return deal_by_cost(costs_of(comm, space.kernel(), list.samples, list.positions), axis.processes,
                      axis.me);
}

}  // namespace

TrainingTiles::TrainingTiles(Job& job, const Grid& grid, const FeatureSpace& space)
    : grid_(grid),
      space_(space),
      columns_(held_along(grid.comm, grid.column_axis(space.training().size()), space,
                          {space.training(), indices({0, space.training().size()})})),
      panel_(job, space, columns_) {}

void TrainingTiles::for_each(Job& job, const MappedSamples& samples, std::span<const Index> rows,
                             const Visit& visit) const {
  const auto phase = job.phase(Phase::tiles);
  const std::vector<Index> held =
      held_along(grid_.comm, grid_.row_axis(std::ssize(rows)), space_, {samples, rows});
  const TileSource source = panel_.tiles(job, samples, pick(rows, held));

  const Range my_rows{0, std::ssize(held)};
  const Range my_columns{0, std::ssize(columns_)};
  const Index height = space_.is_costly() ? 1 : TileSource::kTileRows;
  grid_.comm.together([&] {
    parallel_for(ceil_div(my_rows.size(), height), [&](Index i, int /*thread*/) {
      const Range group = my_rows.window(i * height, height);
      for (Index first = 0; first < my_columns.end; first += TileSource::kTileColumns) {
        const Range columns = my_columns.window(first, TileSource::kTileColumns);
        Scratch<double> values(group.size() * columns.size());
        const Tile tile{values.data(), group.size(), columns.size(), columns.size()};
        source.fill(group.begin, first, tile);
        visit(tile, slice(held, group), columns);
      }
    });
  });
}

Table TrainingTiles::multiply(Job& job, const MappedSamples& samples, std::span<const Index> rows,
                              const Table& coefficients) const {
  Table product(std::ssize(rows), coefficients.columns());
  for_each(job, samples, rows, [&](const Tile& tile, std::span<const Index> places, Range columns) {
    Table sums = product.pick_rows(places);
    add_product(tile, {coefficients, columns}, tile_of(sums));
    product.place_rows(places, sums);
  });
  grid_.comm.reduce(Reduction::sum, product.values());
  return product;
}

Multiplier::Multiplier(Job& job, const Grid& grid, const FeatureSpace& space,
                       const Table& coefficients)
    : tiles_(job, grid, space),
      coefficients_(
          Fetch(grid.comm, space.training().partition, tiles_.columns()).rows(coefficients)) {}

}  // namespace gramtile
