#include "gram/stream.hpp"

#include <exception>

#include "gram/balance.hpp"
#include "gram/stream_bands.hpp"
#include "store/row_stream.hpp"

namespace gramtile {
namespace {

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

void stream_bands(Job& job, const Grid& grid, const FeatureSpace& space, const Kernel& kernel,
                  const MappedSamples& rows, SavedStream& stream) {
  const Index columns = space.training().size();
  auto step = job.step("tiles");
  const Range left{stream.progress.done, rows.size()};
  const BlockCyclic axis = grid.row_axis(left.size());
  BandWriter writer(job, grid,
                    ColumnPanel(job, space, grid.column_axis(columns).held(), kernel)
                        .tiles(job, rows, pick(indices(left), axis.held())),
                    columns, stream.rows);
  for (Index start = 0; start < axis.seen_by(0).local_size(); start += grid.block) {
    std::exception_ptr failure;
    try {
      writer.write(Range{0, axis.local_size()}.window(start, grid.block),
                   left.begin + static_cast<Index>(axis.global(LocalIndex{start})));
    } catch (...) {
      failure = std::current_exception();
    }
    grid.comm.together([&] {
      if (failure) std::rethrow_exception(failure);
    });
    stream.progress.done = std::min(left.begin + (start + grid.block) * axis.processes, left.end);
    stream.progress.fraction =
        static_cast<double>(stream.progress.done) / static_cast<double>(left.end);
    step.reach(stream.progress.fraction);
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
  comm.together([&] {
    for (Index i = 0; i < block.rows(); ++i)
      stream.write(first_row + i, square.columns.begin, block.row(i));
  });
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
  return panel_bytes / shape.columns + BandWriter::bytes(shape, columns, threads);
}

}  // namespace gramtile
