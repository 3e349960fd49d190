#include "gram/multiply.hpp"

#include "core/scratch.hpp"
#include "core/threads.hpp"
#include "parallel/fetch.hpp"

namespace gramtile {

Multiplier::Multiplier(Job& job, const Grid& grid, const FeatureSpace& space,
                       const Table& coefficients)
    : Multiplier(job, grid, space, coefficients, grid.column_axis(space.training().size()).held()) {
}

Multiplier::Multiplier(Job& job, const Grid& grid, const FeatureSpace& space,
                       const Table& coefficients, std::span<const Index> columns)
    : grid_(grid),
      columns_(job, space, columns),
      coefficients_(Fetch(grid.comm, space.training().partition, columns).rows(coefficients)) {}

Table Multiplier::apply(Job& job, const MappedSamples& samples, std::span<const Index> rows) const {
  const auto phase = job.phase(Phase::tiles);
  const std::vector<Index> held = grid_.row_axis(std::ssize(rows)).held();
  const std::unique_ptr<TileSource> source = columns_.tiles(job, samples, pick(rows, held));

  const Range my_rows{0, std::ssize(held)};
  const Range my_columns{0, coefficients_.rows()};
  Table part(my_rows.size(), coefficients_.columns());
  grid_.comm.together([&] {
    parallel_for(ceil_div(my_rows.size(), TileSource::kTileRows), [&](Index i, int /*thread*/) {
      const Range group = my_rows.window(i * TileSource::kTileRows, TileSource::kTileRows);
      for (Index first = 0; first < my_columns.end; first += TileSource::kTileColumns) {
        const Index width = my_columns.window(first, TileSource::kTileColumns).size();
        Scratch<double> values(group.size() * width);
        const Tile tile{values.data(), group.size(), width, width};
        source->fill(group.begin, first, tile);
        add_product(tile, coefficients_, first, part, group.begin);
      }
    });
  });

  Table product(std::ssize(rows), part.columns());
  for (Index i = 0; i < part.rows(); ++i)
    std::ranges::copy(part.row(i), product.row(held[i]).begin());
  grid_.comm.reduce(Reduction::sum, product.values());
  return product;
}

}  // namespace gramtile
