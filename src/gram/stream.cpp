#include "gram/stream.hpp"

#include <exception>

#include "core/threads.hpp"
#include "gram/balance.hpp"
#include "store/row_stream.hpp"

namespace gramtile {
namespace {

constexpr Index kMostBandValues = Index{4} << 20;

/// The matrix in its file, and how far it has come: in squares, or else in rows.
struct SavedStream {
  SavedStream(Job& job, ResultFile& file, const Axes& axes, Element type)
      : checkpoint(job.checkpoint()), rows(file, checkpoint, "/K", axes, type) {
    for (const SquareProgress& saved : checkpoint.find<SquareProgress>("stream")) progress = saved;
    checkpoint.note_resumed(progress.fraction);
  }

  void offer() {
    checkpoint.offer([&] {
      rows.record();
      checkpoint.put("stream", std::array{progress});
    });
  }

  Checkpoint& checkpoint;
  RowStream rows;
  SquareProgress progress;
};

/// Computes bands with the other ranks of a grid row, and leaves each with some whole rows.
class BandMaker {
 public:
  BandMaker(const Grid& grid, std::unique_ptr<TileSource> source, Index columns)
      : peers_(grid.comm.split(grid.row())),
        source_(std::move(source)),
        columns_(grid.column_axis(columns)) {}

  /// As many as keep the threads busy, within a size that stays in memory at any order.
  [[nodiscard]] Index band_rows() const {
    const Index widest = std::max<Index>(columns_.seen_by(0).local_size(), 1);
    return peers_.min(
        std::clamp<Index>(kMostBandValues / widest, 1, TileSource::kTileRows * thread_count()));
  }

  /// Which rows of a band `whole_rows` gives this rank.
  [[nodiscard]] Range my_part(Range band) const { return band.piece(peers_.rank(), peers_.size()); }

  /// `band` counts the rows of the panel. Collective over the grid row.
  std::span<const double> whole_rows(Range band) {
    const Index width = columns_.local_size();
    values_.resize(band.size() * width);
    peers_.together([&] {
      fill_band(*source_, band.begin, {values_.data(), band.size(), width, width});
    });
    if (peers_.size() == 1) return values_;

    std::vector<Range> parts(peers_.size());
    for (int peer = 0; peer < peers_.size(); ++peer) {
      const Range rows = Range{0, band.size()}.piece(peer, peers_.size());
      parts[peer] = {rows.begin * width, rows.end * width};
    }
    interleave(peers_.exchange(values_, parts), my_part(band).size());
    return values_;
  }

 private:
  void interleave(const Ragged<double>& by_peer, Index rows) {
    values_.resize(rows * columns_.size);
    const Range all{0, columns_.size};
    for (int peer = 0; peer < peers_.size(); ++peer) {
      const double* next = by_peer[peer].data();
      for (Index row = 0; row < rows; ++row) {
        for (Index first = peer * columns_.block; first < all.end;
             first += columns_.block * peers_.size()) {
          const Index length = all.window(first, columns_.block).size();
          std::copy_n(next, length, values_.data() + row * all.end + first);
          next += length;
        }
      }
    }
  }

  Communicator peers_;
  std::unique_ptr<TileSource> source_;
  BlockCyclic columns_;
  Buffer<double> values_;
};

void stream_bands(Job& job, const Grid& grid, const FeatureSpace& space, const Kernel& kernel,
                  const MappedSamples& rows, SavedStream& stream) {
  const Index columns = space.training().size();
  auto step = job.step("tiles");
  const Range left{stream.progress.done, rows.size()};
  const BlockCyclic axis = grid.row_axis(left.size());
  BandMaker maker(grid,
                  ColumnPanel(job, space, grid.column_axis(columns).held(), kernel)
                      .tiles(job, rows, pick(indices(left), axis.held())),
                  columns);
  const Index band_rows = maker.band_rows();
  const Range panel{0, axis.local_size()};
  for (Index start = 0; start < axis.seen_by(0).local_size(); start += grid.block) {
    // A rank that cannot write goes on to the end of the block, since its peers need its tiles.
    std::exception_ptr failure;
    const Range block = panel.window(start, grid.block);
    for (Index first = block.begin; first < block.end; first += band_rows) {
      const Range band = block.window(first, band_rows);
      try {
        const std::span<const double> values = [&] {
          const auto computing = job.phase(Phase::tiles);
          return maker.whole_rows(band);
        }();
        const GlobalIndex row = axis.global(LocalIndex{maker.my_part(band).begin});
        if (!failure) stream.rows.write(left.begin + static_cast<Index>(row), values);
      } catch (...) {
        failure = std::current_exception();
      }
      step.advance(static_cast<double>(band.size()) / static_cast<double>(panel.size()));
    }
    grid.comm.together([&] {
      if (failure) std::rethrow_exception(failure);
    });
    stream.progress.done = std::min(left.begin + (start + grid.block) * axis.processes, left.end);
    stream.progress.fraction =
        static_cast<double>(stream.progress.done) / static_cast<double>(left.end);
    stream.offer();
  }
}

/// Gives each rank some rows of a square, to write. Collective.
void write_square(const Communicator& comm, const Square& square, const Buffer<Entry>& entries,
                  RowStream& stream) {
  const Partition shares = Partition::even(comm, square.rows.size());
  const Index first_row = square.rows.begin + shares.mine().begin;
  Table block(shares.mine().size(), square.columns.size());
  const auto writer = [&](const Entry& entry) {
    return shares.owner(entry.row - square.rows.begin);
  };
  for (const auto& [row, column, value] : deliver(comm, entries, writer)) {
    block(row - first_row, column - square.columns.begin) = value;
  }
  comm.together([&] { stream.write(first_row, square.columns.begin, block); });
}

void stream_squares(Job& job, const Grid& grid, const FeatureSpace& space, const Kernel& kernel,
                    const MappedSamples& rows, SavedStream& stream) {
  const bool symmetric = &rows == &space.training();
  const std::vector<Index> all_rows = indices({0, rows.size()});
  const auto write = [&](const Square& square, Buffer<Entry> entries) {
    const auto phase = job.phase(Phase::write);
    const bool on_diagonal = symmetric && square.rows == square.columns;
    const Index computed = std::ssize(entries);
    if (on_diagonal) {
      entries.resize(2 * computed);
      std::copy_n(entries.begin(), computed, entries.begin() + computed);
    } else {
      write_square(grid.comm, square, entries, stream.rows);
    }
    if (symmetric) {
      for (Entry& entry : slice(entries, {0, computed})) std::swap(entry.row, entry.column);
      write_square(grid.comm, {square.columns, square.rows}, entries, stream.rows);
    }
    stream.offer();
  };
  compute_balanced(job, grid, space, kernel,
                   symmetric ? std::nullopt : std::optional(SampleList{rows, all_rows}),
                   indices({0, space.training().size()}), write, &stream.progress);
}

}  // namespace

void stream_matrix(Job& job, const Grid& grid, const FeatureSpace& space, const Kernel& kernel,
                   const MappedSamples& rows, ResultFile& file, Element type) {
  const auto writing = job.phase(Phase::write);
  SavedStream stream(job, file, {{"row", rows.size()}, {"column", space.training().size()}}, type);
  (space.is_costly() ? stream_squares : stream_bands)(job, grid, space, kernel, rows, stream);
  stream.rows.finish();
}

GridShape streaming_shape(int ranks, bool costly, double panel_bytes, double spare) {
  const GridShape squarest = GridShape::squarest(ranks);
  if (costly) return squarest;
  int columns = 1;
  while (columns < squarest.columns && (ranks % columns != 0 || panel_bytes / columns > spare / 2))
    ++columns;
  return {ranks / columns, columns};
}

double streaming_bytes(GridShape shape, Index columns, int threads, double panel_bytes) {
  const Index width = ceil_div(columns, shape.columns);
  const Index band = std::min(kMostBandValues, width * TileSource::kTileRows * threads);
  return panel_bytes / shape.columns +
         static_cast<double>(sizeof(double) * band * (shape.columns > 1 ? 2 : 1));
}

}  // namespace gramtile
