#include "gram/sources.hpp"

#include "core/scratch.hpp"
#include "core/threads.hpp"
#include "data/stored_matrix.hpp"
#include "gram/counting_tiles.hpp"

namespace gramtile {
namespace {

/// For a source that is quicker when it computes all rows of a tile together.
template <class Fill>
TileSource whole_tile_source(Fill fill) {
  return TileSource([fill = std::move(fill)](Range rows, Range columns) -> TileRows {
    const auto memory = std::make_shared<Scratch<double>>(rows.size() * columns.size());
    const Tile tile{memory->data(), rows.size(), columns.size(), columns.size()};
    fill(rows.begin, columns.begin, tile);
    return [memory, tile, rows](Index row, std::span<double> values) {
      std::ranges::copy(tile.row(row - rows.begin), values.begin());
    };
  });
}

/// An open tile that gives its latest row again.
class SharedTile {
 public:
  SharedTile(const TileSource& source, Range rows, Range columns)
      : rows_(rows), columns_(columns), take_(source.open(rows, columns)), last_(columns.size()) {}

  [[nodiscard]] bool covers(Range rows, Range columns) const {
    return rows == rows_ && columns == columns_;
  }

  void take_row(Index row, std::span<double> values) {
    if (std::exchange(last_row_, row) != row) take_(row, {last_.data(), values.size()});
    std::copy_n(last_.data(), values.size(), values.begin());
  }

 private:
  Range rows_;
  Range columns_;
  TileRows take_;
  Scratch<double> last_;
  Index last_row_ = -1;
};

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

TileSource constant_source(double value) {
  return TileSource([value](Range /*rows*/, Range /*columns*/) -> TileRows {
    return [value](Index /*row*/, std::span<double> values) { std::ranges::fill(values, value); };
  });
}

TileSource counting_source(const Kernel::Counting& kernel, std::shared_ptr<const Features> rows,
                           std::shared_ptr<const ColumnIndex> columns) {
  return TileSource([kernel, features = std::move(rows), index = std::move(columns)](
                        Range down, Range across) -> TileRows {
    TileRows take_row = open_counting_tile(*features, down, *index, across, kernel.overlap);
    if (kernel.divisor == 1) return take_row;
    return [take_row, divisor = kernel.divisor](Index row, std::span<double> values) {
      take_row(row, values);
      for (double& value : values) value /= divisor;
    };
  });
}

TileSource pairwise_source(Kernel::Pairwise kernel, std::shared_ptr<const Features> rows,
                           std::shared_ptr<const Features> columns) {
  return whole_tile_source([kernel = std::move(kernel), rows = std::move(rows),
                            columns = std::move(columns)](Index row, Index column,
                                                          const Tile& tile) {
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

TileSource stored_source(const Features& rows, const Features& columns) {
  return whole_tile_source(
      [matrix = rows.matrix, down = row_numbers(rows), across = row_numbers(columns)](
          Index row, Index column, const Tile& tile) {
        matrix->read(std::span(down).subspan(row), std::span(across).subspan(column), tile);
      });
}

TileSource transformed_source(std::shared_ptr<const Transform> transform, TileSource inner,
                              std::vector<double> row_diagonal,
                              std::vector<double> column_diagonal) {
  for (double& self : row_diagonal) self = transform->term(self);
  for (double& self : column_diagonal) self = transform->term(self);
  return TileSource([transform = std::move(transform), inner = std::move(inner),
                     row_terms = std::move(row_diagonal),
                     column_terms = std::move(column_diagonal)](Range rows,
                                                                Range columns) -> TileRows {
    return [&, columns, take_row = inner.open(rows, columns)](Index row, std::span<double> values) {
      take_row(row, values);
      transform->apply(values, row_terms[row], &column_terms[columns.begin]);
    };
  });
}

TileSource combined_source(Kernel::Combination combination, std::vector<TileSource> operands) {
  return TileSource(
      [combination, operands = std::move(operands)](Range rows, Range columns) -> TileRows {
        std::vector<TileRows> tiles;
        for (const TileSource& operand : operands) tiles.push_back(operand.open(rows, columns));
        return [combination, tiles = std::move(tiles)](Index row, std::span<double> values) {
          tiles[0](row, values);
          Scratch<double> other(std::ssize(values));
          for (const TileRows& take_row : std::span(tiles).subspan(1)) {
            take_row(row, {other.data(), values.size()});
            combine(combination, values, {other.data(), values.size()});
          }
        };
      });
}

TileSource shared_source(TileSource inner) {
  return TileSource([inner = std::make_shared<TileSource>(std::move(inner)),
                     by_thread = std::make_shared<std::vector<std::weak_ptr<SharedTile>>>(
                         thread_count())](Range rows, Range columns) -> TileRows {
    std::weak_ptr<SharedTile>& latest = (*by_thread)[thread_number()];
    std::shared_ptr<SharedTile> tile = latest.lock();
    if (!tile || !tile->covers(rows, columns))
      latest = tile = std::make_shared<SharedTile>(*inner, rows, columns);
    return std::bind_front(&SharedTile::take_row, tile);
  });
}

}  // namespace gramtile
