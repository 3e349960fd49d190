#include "gram/stream_bands.hpp"

#include "core/scratch.hpp"
#include "core/threads.hpp"

namespace gramtile {
namespace {

/// As many rows as keep the threads busy, within a size that stays in memory at any order.
Index rows_in_band(Index width, int threads) {
  constexpr Index kMostValues = Index{4} << 20;
  return std::clamp<Index>(kMostValues / std::max<Index>(width, 1), 1,
                           TileSource::kTileRows * threads);
}

}  // namespace

BandWriter::BandWriter(Job& job, const Grid& grid, TileSource source, Index columns,
                       RowStream& stream)
    : job_(job),
      peers_(grid.comm.split(grid.row())),
      source_(std::move(source)),
      columns_(grid.column_axis(columns)),
      stream_(stream),
      band_rows_(peers_.min(rows_in_band(columns_.seen_by(0).local_size(), thread_count()))) {}

double BandWriter::bytes(GridShape shape, Index columns, int threads) {
  const Index width = ceil_div(columns, shape.columns);
  return static_cast<double>(sizeof(double) * width * rows_in_band(width, threads) *
                             (shape.columns > 1 ? 3 : 1));
}

void BandWriter::write(Range rows, Index first_row) {
  std::exception_ptr failure;
  for (Index first = rows.begin; first < rows.end; first += band_rows_) {
    const Range band = rows.window(first, band_rows_);
    if (peers_.size() == 1) {
      write_own(band, first_row + first - rows.begin);
      continue;
    }
    try {
      const Range mine = exchange(band);
      const Range place = mine.shifted(first_row - rows.begin);
      if (failure) continue;
      stream_.write(place.begin, 0, values_);
      stream_.send_to_disk(place);
    } catch (...) {
      failure = std::current_exception();
    }
  }
  if (failure) std::rethrow_exception(failure);
}

// Each thread writes a few rows as soon as it has them, so no value goes through memory twice.
void BandWriter::write_own(Range band, Index first_row) {
  constexpr Index kValuesInCache = 32768;
  std::vector<double> tile_seconds(thread_count());
  for_each_tile(band, columns_.size, [&](Range rows, Range columns) {
    const Index width = columns.size();
    const Index height = width < columns_.size ? 1 : std::max<Index>(kValuesInCache / width, 1);
    const Stopwatch whole;
    double writing = 0;
    const TileRows take_row = source_.open(rows, columns);
    Scratch<double> values(height * width);
    for (Index first = rows.begin; first < rows.end; first += height) {
      const Tile some{values.data(), rows.window(first, height).size(), width, width};
      for (Index r = 0; r < some.rows; ++r) take_row(first + r, some.row(r));
      const Stopwatch watch;
      stream_.write(first_row + first - band.begin, columns.begin,
                    slice(values, {0, some.rows * width}));
      writing += watch.seconds();
    }
    tile_seconds[thread_number()] += whole.seconds() - writing;
  });
  job_.timer().reassign(Phase::tiles, std::ranges::max(tile_seconds));
  stream_.send_to_disk({first_row, first_row + band.size()});
}

// Leaves this rank with some whole rows of the band, and returns which.
Range BandWriter::exchange(Range band) {
  const auto phase = job_.phase(Phase::tiles);
  const Index width = columns_.local_size();
  values_.resize(band.size() * width);
  peers_.together([&] {
    fill_band(source_, band.begin, {values_.data(), band.size(), width, width});
  });
  std::vector<Range> parts(peers_.size());
  for (int peer = 0; peer < peers_.size(); ++peer) {
    const Range rows = Range{0, band.size()}.piece(peer, peers_.size());
    parts[peer] = {rows.begin * width, rows.end * width};
  }
  const Range mine = band.piece(peers_.rank(), peers_.size());
  interleave(peers_.exchange(values_, parts), mine.size());
  return mine;
}

void BandWriter::interleave(const Ragged<double>& by_peer, Index rows) {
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

}  // namespace gramtile
