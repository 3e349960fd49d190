#include "gram/sources.hpp"

#include "core/scratch.hpp"
#include "core/threads.hpp"
#include "data/stored_matrix.hpp"
#include "gram/counting_tiles.hpp"

namespace gramtile {
namespace {

template <class Fill>
class FunctionSource final : public TileSource {
 public:
  explicit FunctionSource(Fill fill) : fill_(std::move(fill)) {}

  void fill(Index first_row, Index first_column, const Tile& tile) const override {
    fill_(first_row, first_column, tile);
  }

 private:
  Fill fill_;
};

template <class Fill>
std::unique_ptr<TileSource> source_of(Fill fill) {
  return std::make_unique<FunctionSource<Fill>>(std::move(fill));
}

class RememberingSource final : public TileSource {
 public:
  explicit RememberingSource(std::unique_ptr<TileSource> inner)
      : inner_(std::move(inner)), memories_(thread_count()) {}

  void fill(Index row, Index column, const Tile& tile) const override {
    Memory& last = memories_[thread_number()];
    last.values.resize(tile.rows * tile.columns);
    const Tile kept{last.values.data(), tile.rows, tile.columns, tile.columns};
    if (const std::array place{row, column, tile.rows, tile.columns}; place != last.place) {
      inner_->fill(row, column, kept);
      last.place = place;
    }
    for (Index r = 0; r < tile.rows; ++r) std::ranges::copy(kept.row(r), tile.row(r).begin());
  }

 private:
  struct Memory {
    std::array<Index, 4> place{};
    Buffer<double> values;
  };

  std::unique_ptr<TileSource> inner_;
  mutable std::vector<Memory> memories_;  ///< One for each thread.
};

/// For an operand whose values are read again at once.
Tile cached(Tile tile) {
  tile.bypass_cache = false;
  return tile;
}

/// A pair is always taken in one order, so its bits do not depend on which of the two is the row.
bool precedes(Packed x, Packed y) {
  return x.size() != y.size() ? x.size() < y.size()
                              : std::memcmp(x.data(), y.data(), x.size()) <= 0;
}

std::vector<Index> row_numbers(const Features& features) {
  std::vector<Index> numbers;
  for (const FeatureCount& entry : features.rows.values) numbers.push_back(entry.feature);
  return numbers;
}

}  // namespace

void fill_band(const TileSource& source, Index first_row, const Tile& band) {
  if (band.rows == 0 || band.columns == 0) return;
  const Index groups = ceil_div(band.rows, TileSource::kTileRows);
  const Index pieces =
      std::max(ceil_div(band.columns, TileSource::kTileColumns), thread_count() / groups);
  parallel_for(groups * pieces, [&](Index i, int /*thread*/) {
    const Range rows = Range{0, band.rows}.piece(i / pieces, groups);
    const Range columns = Range{0, band.columns}.piece(i % pieces, pieces);
    source.fill(first_row + rows.begin, columns.begin,
                {band.row(rows.begin).data() + columns.begin, rows.size(), columns.size(),
                 band.stride, true});
  });
}

std::unique_ptr<TileSource> constant_source(double value) {
  return source_of([value](Index /*row*/, Index /*column*/, const Tile& tile) {
    for (Index r = 0; r < tile.rows; ++r) std::ranges::fill(tile.row(r), value);
  });
}

std::unique_ptr<TileSource> counting_source(const Kernel::Counting& kernel,
                                            std::shared_ptr<const Features> rows,
                                            std::shared_ptr<const ColumnIndex> columns) {
  return source_of([kernel, rows = std::move(rows), columns = std::move(columns)](
                       Index row, Index column, const Tile& tile) {
    const bool divided = kernel.divisor != 1;
    fill_counting_tile(*rows, row, *columns, column, kernel.overlap, divided ? cached(tile) : tile);
    for (Index r = 0; divided && r < tile.rows; ++r) {
      for (double& value : tile.row(r)) value /= kernel.divisor;
    }
  });
}

std::unique_ptr<TileSource> pairwise_source(Kernel::Pairwise kernel,
                                            std::shared_ptr<const Features> rows,
                                            std::shared_ptr<const Features> columns) {
  return source_of([kernel = std::move(kernel), rows = std::move(rows),
                    columns = std::move(columns)](Index row, Index column, const Tile& tile) {
    // The rows are few, and stay in the cache while the columns pass.
    for (Index j = 0; j < tile.columns; ++j) {
      const Packed y = columns->prepared[column + j];
      for (Index r = 0; r < tile.rows; ++r) {
        const Packed x = rows->prepared[row + r];
        tile.row(r)[j] = x.empty() ? 0 : precedes(x, y) ? kernel->value(x, y) : kernel->value(y, x);
      }
    }
  });
}

std::unique_ptr<TileSource> stored_source(const Features& rows, const Features& columns) {
  return source_of([matrix = rows.matrix, down = row_numbers(rows), across = row_numbers(columns)](
                       Index row, Index column, const Tile& tile) {
    matrix->read(std::span(down).subspan(row), std::span(across).subspan(column), tile);
  });
}

std::unique_ptr<TileSource> transformed_source(std::shared_ptr<const Transform> transform,
                                               std::unique_ptr<TileSource> inner,
                                               std::vector<double> row_diagonal,
                                               std::vector<double> column_diagonal) {
  for (double& self : row_diagonal) self = transform->term(self);
  for (double& self : column_diagonal) self = transform->term(self);
  return source_of([transform = std::move(transform), inner = std::move(inner),
                    row_terms = std::move(row_diagonal), column_terms = std::move(column_diagonal)](
                       Index row, Index column, const Tile& tile) {
    inner->fill(row, column, cached(tile));
    for (Index r = 0; r < tile.rows; ++r) {
      transform->apply(tile.row(r), row_terms[row + r], column_terms.data() + column);
    }
  });
}

std::unique_ptr<TileSource> combined_source(Kernel::Combination combination,
                                            std::vector<std::unique_ptr<TileSource>> operands) {
  return source_of(
      [combination, operands = std::move(operands)](Index row, Index column, const Tile& tile) {
        operands[0]->fill(row, column, cached(tile));
        Scratch<double> values(tile.rows * tile.columns);
        const Tile other{values.data(), tile.rows, tile.columns, tile.columns};
        for (const auto& operand : std::span(operands).subspan(1)) {
          operand->fill(row, column, other);
          for (Index r = 0; r < tile.rows; ++r) combine(combination, tile.row(r), other.row(r));
        }
      });
}

std::unique_ptr<TileSource> remembering_source(std::unique_ptr<TileSource> inner) {
  return std::make_unique<RememberingSource>(std::move(inner));
}

std::unique_ptr<TileSource> forwarding_source(std::shared_ptr<const TileSource> inner) {
  return source_of([inner = std::move(inner)](Index row, Index column, const Tile& tile) {
    inner->fill(row, column, tile);
  });
}

}  // namespace gramtile
