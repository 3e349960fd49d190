#include "gram/tile_operator.hpp"

#include "core/scratch.hpp"
#include "core/threads.hpp"
#include "gram/balance.hpp"
#include "linalg/shares.hpp"

namespace gramtile {
namespace {

/// A tile is used twice, as it is and transposed, so it should still be in the cache.
constexpr Index kPassColumns = 8192;

class TileOperator {
 public:
  TileOperator(Job& job, Grid grid, const FeatureSpace& space, std::span<const Index> samples,
               double room)
      : job_(job), mine_(own_part(space, samples)) {
    const Index n = std::ssize(samples);
    std::vector<Index> order = indices({0, n});
    if (space.is_costly()) {
      // Dealt one by one in order of cost, every rank gets the same mix.
      order = deal_by_cost(costs_of(job.comm(), space.kernel(), space.training(), samples), 1, 0);
      grid.block = 1;
    }
    down_axis_ = grid.column_axis(n);
    across_axis_ = grid.row_axis(n);
    down_ = pick(order, down_axis_.held());
    across_ = pick(order, across_axis_.held());
    source_ = ColumnPanel(job, space, pick(samples, across_))
                  .tiles(job, space.training(), pick(samples, down_));
    cut_into_tiles(space.is_costly() ? 4 : TileSource::kTileRows,
                   tiles_are_worth_keeping(space) ? room : 0);
  }

  Table apply(const Table& share) {
    const auto phase = job_.phase(Phase::tiles);
    const Communicator& comm = job_.comm();
    Table whole = whole_table(comm, share);
    const Table for_rows = whole.pick_rows(down_);
    const Table for_columns = whole.pick_rows(across_);
    Table row_sums(for_rows.rows(), share.columns());
    std::vector<Table> column_sums(thread_count(), Table(for_columns.rows(), share.columns()));
    comm.together([&] {
      parallel_for(pieces_.size(), [&](Index band, int thread) {
        for (const Piece& piece : pieces_[band]) {
          const bool kept = piece.place >= 0;
          Scratch<double> values(kept ? 0 : piece.rows.size() * piece.columns.size());
          const Tile tile{kept ? &kept_[piece.place] : values.data(), piece.rows.size(),
                          piece.columns.size(), piece.columns.size()};
          if (!kept || first_pass_) fill(piece, tile);
          add_product(tile, {for_columns, piece.columns}, tile_of(row_sums, piece.rows));
          add_product(transposed(tile), {for_rows, piece.rows},
                      tile_of(column_sums[thread], piece.columns));
        }
      });
    });
    first_pass_ = false;

    std::ranges::fill(whole.values(), 0);
    whole.place_rows(down_, row_sums);
    for (const Table& sums : column_sums) {
      for (Index i = 0; i < sums.rows(); ++i)
        combine(Kernel::Combination::sum, whole.row(across_[i]), sums.row(i));
    }
    comm.reduce(Reduction::sum, whole.values());
    return rows_of(whole.values(), whole.columns(), mine_);
  }

 private:
  struct Piece {
    Range rows;
    Range columns;
    Index place;  ///< Among the kept values, or negative.
  };

  /// The first column of a row that is not before the diagonal.
  [[nodiscard]] Index first_column(Index row) const {
    return across_axis_.held_before(down_axis_.global(LocalIndex{row}));
  }

  void cut_into_tiles(Index height, double room) {
    const Range rows{0, std::ssize(down_)};
    const Range columns{0, std::ssize(across_)};
    Index kept = 0;
    for (Index row = 0; row < rows.end; row += height) {
      for (Index column = first_column(row); column < columns.end; column += kPassColumns) {
        Piece piece{rows.window(row, height), columns.window(column, kPassColumns), -1};
        const Index after = kept + piece.rows.size() * piece.columns.size();
        if (static_cast<double>(sizeof(double) * after) <= room)
          piece.place = std::exchange(kept, after);
        pieces_.values.push_back(piece);
      }
      pieces_.end_row();
    }
    job_.comm().together([&] { kept_.resize(kept); });
  }

  /// Leaves one triangle and half of the diagonal, which with its transpose makes the whole.
  void fill(const Piece& piece, const Tile& tile) const {
    source_.fill(piece.rows.begin, piece.columns.begin, tile);
    for (Index r = 0; r < tile.rows; ++r) {
      const Index row = piece.rows.begin + r;
      const Index first = first_column(row);
      std::fill_n(tile.row(r).begin(),
                  std::clamp<Index>(first - piece.columns.begin, 0, tile.columns), 0);
      if (piece.columns.contains(first) && across_[first] == down_[row])
        tile.row(r)[first - piece.columns.begin] /= 2;
    }
  }

  Job& job_;
  Range mine_;
  BlockCyclic down_axis_;
  BlockCyclic across_axis_;
  std::vector<Index> down_;  ///< The panels' rows and columns, as positions among the samples.
  std::vector<Index> across_;
  TileSource source_;
  Ragged<Piece> pieces_;  ///< By band of rows.
  Buffer<double> kept_;
  bool first_pass_ = true;
};

}  // namespace

Range own_part(const FeatureSpace& space, std::span<const Index> samples) {
  const Range mine = space.training().partition.mine();
  return {std::ranges::lower_bound(samples, mine.begin) - samples.begin(),
          std::ranges::lower_bound(samples, mine.end) - samples.begin()};
}

bool tiles_are_worth_keeping(const FeatureSpace& space) {
  return std::ranges::any_of(space.training().features, [](const auto& base) {
    return base.second.form != Features::Form::counts || !base.second.whole_counts;
  });
}

Operator tile_operator(Job& job, const Grid& grid, const FeatureSpace& space,
                       std::span<const Index> samples, double room) {
  return [tiles = std::make_shared<TileOperator>(job, grid, space, samples, room)](
             const Table& share) { return tiles->apply(share); };
}

double tile_pass_bytes(Index n, Index vectors, int threads) {
  constexpr Index kTilesAtOnce = 3;  // the operands of a sum or a product have their own
  const Index values = (5 + threads) * n * vectors +
                       threads * kTilesAtOnce * TileSource::kTileRows * std::min(n, kPassColumns);
  return static_cast<double>(sizeof(double) * values);
}

}  // namespace gramtile
