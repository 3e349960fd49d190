#include "gram/balance.hpp"

#include <cmath>
#include <queue>

#include "core/threads.hpp"
#include "parallel/fetch.hpp"

namespace gramtile {
namespace {

/// The order of `deal_by_cost`.
auto costliest_first(std::span<const double> costs) {
  return [costs](Index a, Index b) { return costs[a] != costs[b] ? costs[a] > costs[b] : a < b; };
}

/// One side of the matrix, cut into bands that are each dealt by cost.
struct DealtSide {
  DealtSide(std::vector<double> all_costs, Index side, int parts, int me)
      : costs(std::move(all_costs)) {
    const Range all{0, std::ssize(costs)};
    for (Index first = 0; first < all.end; first += side) {
      bands.push_back(all.window(first, side));
      for (const Index position : deal_by_cost(slice(costs, bands.back()), parts, me)) {
        held.values.push_back(first + position);
      }
      held.end_row();
    }
  }

  [[nodiscard]] double share(Range band) const {
    return std::reduce(&costs[band.begin], costs.data() + band.end) /
           std::reduce(costs.begin(), costs.end());
  }

  std::vector<double> costs;
  std::vector<Range> bands;
  Ragged<Index> held;  ///< This rank's positions in each band.
};

/// This rank's part of one square. On the diagonal, the order of cost decides who has a pair.
Buffer<Entry> fill_square(Job& job, const TileSource& source, const DealtSide& rows, Index row_band,
                          const DealtSide& columns, Index column_band, bool on_diagonal) {
  const std::span<const Index> my_rows = rows.held[row_band];
  const std::span<const Index> my_columns = columns.held[column_band];
  std::vector<Index> widths(my_rows.size(), std::ssize(my_columns));
  for (std::size_t r = 0; on_diagonal && r < my_rows.size(); ++r) {
    widths[r] = my_columns.end() -
                std::ranges::lower_bound(my_columns, my_rows[r], costliest_first(rows.costs));
  }
  const std::vector<Index> starts = offsets_of(widths);
  Buffer<Entry> entries(starts.back());
  parallel_for(std::ssize(my_rows), [&](Index r, int /*thread*/) {
    const Index skipped = std::ssize(my_columns) - widths[r];
    Table values(1, widths[r]);
    const double before = thread_cpu_seconds();
    source.fill(rows.held.offsets[row_band] + r, columns.held.offsets[column_band] + skipped,
                tile_of(values));
    job.count_fill_seconds(thread_cpu_seconds() - before);
    for (Index j = 0; j < widths[r]; ++j) {
      Entry& entry = entries[starts[r] + j] = {my_rows[r], my_columns[skipped + j], values(0, j)};
      if (on_diagonal && entry.row < entry.column) std::swap(entry.row, entry.column);
    }
  });
  return entries;
}

/// Small enough to hold, and to be done in about so many `seconds`, since a job stops between
/// squares.
Index square_side(std::span<const double> row_costs, std::span<const double> column_costs,
                  int ranks, double seconds) {
  const auto mean = [](std::span<const double> costs) {
    return std::reduce(costs.begin(), costs.end()) / static_cast<double>(costs.size() + 1);
  };
  const double pairs = 1e9 * seconds / (1 + mean(row_costs) * mean(column_costs));
  return static_cast<Index>(std::clamp(std::sqrt(pairs), 32.0, 768.0) * std::sqrt(ranks));
}

}  // namespace

std::vector<Index> deal_by_cost(std::span<const double> costs, int parts, int me) {
  std::vector<Index> order = indices({0, std::ssize(costs)});
  std::ranges::sort(order, costliest_first(costs));
  using Load = std::pair<double, int>;
  std::priority_queue<Load, std::vector<Load>, std::greater<>> lightest;
  for (int part = 0; part < parts; ++part) lightest.emplace(0, part);
  std::vector<Index> mine;
  for (const Index position : order) {
    const auto [load, part] = lightest.top();
    lightest.pop();
    lightest.emplace(load + costs[position], part);
    if (part == me) mine.push_back(position);
  }
  return mine;
}

std::vector<double> costs_of(const Communicator& comm, const Kernel& kernel,
                             const MappedSamples& samples, std::span<const Index> wanted) {
  std::vector<double> costs =
      pick(comm.concatenate(sample_costs(kernel, samples.features)), wanted);
  for (double& cost : costs) cost += 1;  // no pair is free
  return costs;
}

void compute_balanced(Job& job, const Grid& grid, const FeatureSpace& space, const Kernel& kernel,
                      const std::optional<SampleList>& rows, std::span<const Index> columns,
                      const SquareConsumer& consume, SquareProgress* progress) {
  const auto phase = job.phase(Phase::tiles);
  auto step = job.step("tiles");
  const Communicator& comm = grid.comm;
  const bool triangle = !rows;
  const SampleList listed = rows.value_or(SampleList{space.training(), columns});
  std::vector<double> row_costs = costs_of(comm, kernel, listed.samples, listed.positions);
  std::vector<double> column_costs = costs_of(comm, kernel, space.training(), columns);
  SquareProgress unsaved;
  auto& [side, done, fraction] = progress != nullptr ? *progress : unsaved;
  if (side == 0) {
    side = square_side(row_costs, column_costs, comm.size(), job.checkpoint().step_seconds());
  }
  const DealtSide down(std::move(row_costs), side, grid.shape.rows, grid.row());
  const DealtSide across(std::move(column_costs), side, grid.shape.columns, grid.column());
  const TileSource source =
      ColumnPanel(job, space, pick(columns, across.held.values), kernel)
          .tiles(job, listed.samples, pick(listed.positions, down.held.values));

  for (Index i = 0, number = 0; i < std::ssize(down.bands); ++i) {
    for (Index j = 0; j < (triangle ? i + 1 : std::ssize(across.bands)); ++j) {
      if (number++ < done) continue;
      const Square square{down.bands[i], across.bands[j]};
      Buffer<Entry> entries;
      comm.together(
          [&] { entries = fill_square(job, source, down, i, across, j, triangle && i == j); });
      done = number;
      fraction +=
          down.share(square.rows) * across.share(square.columns) * (triangle && i != j ? 2 : 1);
      step.reach(fraction);
      consume(square, std::move(entries));
    }
  }
}

}  // namespace gramtile
