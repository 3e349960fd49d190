#include "gram/assemble.hpp"

#include <cmath>

#include "core/hash.hpp"
#include "core/scratch.hpp"
#include "core/threads.hpp"
#include "gram/assembly_spool.hpp"

namespace gramtile {
namespace {

template <class T>
class Assembly {
 public:
  Assembly(Job& job, const Grid& grid, const FeatureSpace& space, std::span<const Index> samples,
           bool whole, double scale = 1)
      : job_(job),
        space_(space),
        samples_(samples),
        whole_(whole),
        scale_(scale),
        matrix_(grid, std::ssize(samples), std::ssize(samples)),
        spool_(job,
               hash_keys(hash_values(samples),
                         hash_text(fmt::format("{} {} {}", space.kernel().text, whole, sizeof(T)))),
               matrix_) {}

  Distributed<T> run() {
    const auto phase = job_.phase(Phase::tiles);
    if (space_.is_costly()) {
      fill_by_cost();
    } else {
      fill_in_place();
    }
    spool_.finish();
    return std::move(matrix_);
  }

 private:
  /// Products of what is smaller than this would be subnormal, and a hundred times slower.
  [[nodiscard]] T stored(double value) const {
    if constexpr (std::is_same_v<T, float>) {
      const auto rounded = static_cast<float>(value * scale_);
      return std::abs(rounded) < 1e-15F ? 0 : rounded;
    }
    return static_cast<T>(value);
  }

  void fill_by_cost() {
    const Communicator& comm = job_.comm();
    const auto place = [&](const Square& square, Buffer<Entry> entries) {
      for (Index k = 0, count = std::ssize(entries); whole_ && k < count; ++k) {
        entries.push_back({entries[k].column, entries[k].row, entries[k].value});
      }
      for (int first = 0; first < comm.size(); first += matrix_.grid().comm.size()) {
        const auto holder = [&](const Entry& entry) {
          return first +
                 matrix_.rows().owner(GlobalIndex{entry.row}) * matrix_.columns().processes +
                 matrix_.columns().owner(GlobalIndex{entry.column});
        };
        for (const auto& [row, column, value] : deliver(comm, entries, holder)) {
          matrix_.local(matrix_.rows().held_before(GlobalIndex{row}),
                        matrix_.columns().held_before(GlobalIndex{column})) = stored(value);
        }
      }
      if (whole_ && square.rows != square.columns) spool_.add({square.columns, square.rows});
      spool_.add(square);
      spool_.offer();
    };
    const bool in_teams = matrix_.grid().comm.size() < comm.size();
    compute_balanced(job_, in_teams ? Grid{comm, GridShape::squarest(comm.size())} : matrix_.grid(),
                     space_, space_.kernel(), {}, samples_, place, &spool_.progress());
  }

  // The matrix is symmetric and stored by columns, so a tile's rows serve as its columns.
  void fill_columns(const TileSource& source, Range group) {
    const Range rows =
        whole_ ? Range{0, matrix_.rows().local_size()} : matrix_.lower_rows(group.begin);
    for (Index first = rows.begin; first < rows.end; first += TileSource::kTileColumns) {
      const Range part = rows.window(first, TileSource::kTileColumns);
      const TileRows take_row = source.open(group, part);
      for (Index j = group.begin; j < group.end; ++j)
        store_row(take_row, j, {&matrix_.local(first, j), static_cast<std::size_t>(part.size())});
    }
  }

  void store_row(const TileRows& take_row, Index row, std::span<T> place) const {
    if constexpr (std::is_same_v<T, double>) {
      take_row(row, place);
    } else {
      Scratch<double> memory(std::ssize(place));
      const std::span values(memory.data(), place.size());
      take_row(row, values);
#pragma omp simd
      for (std::size_t i = 0; i < place.size(); ++i) place[i] = stored(values[i]);
    }
  }

  void fill_in_place() {
    auto step = job_.step("tiles");
    const BlockCyclic& axis = matrix_.columns();
    const TileSource source = ColumnPanel(job_, space_, pick(samples_, matrix_.rows().held()))
                                  .tiles(job_, space_.training(), pick(samples_, axis.held()));
    const Range all{0, axis.size};
    const Index width =
        axis.block * axis.processes *
        job_.comm().max<Index>(ceil_div(4 * TileSource::kTileRows * thread_count(), axis.block));
    SquareProgress& progress = spool_.progress();  // `done` counts columns here
    while (progress.done < all.end) {
      const Range strip = all.window(progress.done, width);
      const Range mine = axis.held_among(strip);
      job_.comm().together([&] {
        parallel_for(ceil_div(mine.size(), TileSource::kTileRows), [&](Index i, int /*thread*/) {
          fill_columns(source,
                       mine.window(mine.begin + i * TileSource::kTileRows, TileSource::kTileRows));
        });
      });
      progress.done = strip.end;
      const double left = 1 - static_cast<double>(strip.end) / static_cast<double>(all.end);
      step.reach(progress.fraction = 1 - (whole_ ? left : left * left));
      spool_.add({{whole_ ? 0 : strip.begin, all.end}, strip});
      spool_.offer();
    }
  }

  Job& job_;
  const FeatureSpace& space_;
  std::span<const Index> samples_;
  bool whole_;
  double scale_;
  Distributed<T> matrix_;
  AssemblySpool spool_;
};

}  // namespace

DistributedMatrix assemble_lower(Job& job, const Grid& grid, const FeatureSpace& space,
                                 std::span<const Index> samples) {
  return Assembly<double>(job, grid, space, samples, false).run();
}

Distributed<float> assemble_lower_single(Job& job, const Grid& grid, const FeatureSpace& space,
                                         std::span<const Index> samples, double scale) {
  return Assembly<float>(job, grid, space, samples, false, scale).run();
}

DistributedMatrix assemble_whole(Job& job, const Grid& grid, const FeatureSpace& space) {
  const std::vector<Index> all = indices({0, space.training().size()});
  return Assembly<double>(job, grid, space, all, true).run();
}

double assembly_bytes(GridShape shape, double panel_bytes) {
  return panel_bytes * std::max(1.0 / shape.rows, 1.0 / shape.columns);
}

}  // namespace gramtile
