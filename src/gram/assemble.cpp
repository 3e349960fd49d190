#include "gram/assemble.hpp"

#include "core/threads.hpp"
#include "gram/balance.hpp"

namespace gramtile {
namespace {

DistributedMatrix assemble_costly(Job& job, const Grid& grid, const FeatureSpace& space,
                                  std::span<const Index> samples) {
  DistributedMatrix matrix(grid, std::ssize(samples), std::ssize(samples));
  const auto holder = [&](const Entry& entry) {
    return matrix.rows().owner(GlobalIndex{entry.row}) * grid.shape.columns +
           matrix.columns().owner(GlobalIndex{entry.column});
  };
  compute_balanced(job, grid, space, space.kernel(), {}, samples,
                   [&](const Square& /*square*/, const Buffer<Entry>& entries) {
                     for (const auto& [row, column, value] : deliver(grid.comm, entries, holder)) {
                       matrix.local(matrix.rows().held_before(GlobalIndex{row}),
                                    matrix.columns().held_before(GlobalIndex{column})) = value;
                     }
                   });
  return matrix;
}

}  // namespace

DistributedMatrix assemble_lower(Job& job, const Grid& grid, const FeatureSpace& space,
                                 std::span<const Index> samples) {
  if (space.is_costly()) return assemble_costly(job, grid, space, samples);
  const auto phase = job.phase(Phase::tiles);
  auto step = job.step("tiles");
  const Index n = std::ssize(samples);
  // The matrix is symmetric and stored by columns, so a tile's rows serve as its columns.
  const std::unique_ptr<TileSource> source =
      ColumnPanel(job, space, pick(samples, grid.row_axis(n).held()))
          .tiles(job, space.training(), pick(samples, grid.column_axis(n).held()));
  DistributedMatrix matrix(grid, n, n);

  const Range columns{0, matrix.columns().local_size()};
  const Index groups = ceil_div(columns.size(), TileSource::kTileRows);
  const auto group_at = [&](Index i) {
    return columns.window(i * TileSource::kTileRows, TileSource::kTileRows);
  };
  double all_rows = 0;
  for (Index i = 0; i < groups; ++i) {
    all_rows += static_cast<double>(matrix.lower_rows(group_at(i).begin).size());
  }
  grid.comm.together([&] {
    parallel_for(groups, [&](Index i, int /*thread*/) {
      const Range group = group_at(i);
      const Range lower = matrix.lower_rows(group.begin);
      for (Index first = lower.begin; first < lower.end; first += TileSource::kTileColumns) {
        const Index height = lower.window(first, TileSource::kTileColumns).size();
        source->fill(
            group.begin, first,
            {&matrix.local(first, group.begin), group.size(), height, matrix.stride(), true});
        step.advance(static_cast<double>(height) / all_rows);
      }
    });
  });
  return matrix;
}

double assembly_bytes(const Grid& grid, const FeatureSpace& space) {
  return space.panel_bytes() * std::max(1.0 / grid.shape.rows, 1.0 / grid.shape.columns);
}

}  // namespace gramtile
