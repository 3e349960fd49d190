#include "gram/sources.hpp"

#include "core/scratch.hpp"
#include "gram/counting_tiles.hpp"

namespace gramtile {
namespace {

/// For an operand whose values are read again at once.
Tile cached(Tile tile) {
  tile.bypass_cache = false;
  return tile;
}

struct ConstantSource final : TileSource {
  double value = 0;

  void fill(Index /*first_row*/, Index /*first_column*/, const Tile& tile) const override {
    for (Index r = 0; r < tile.rows; ++r) std::ranges::fill(tile.row(r), value);
  }
};

struct CountingSource final : TileSource {
  std::shared_ptr<const Features> rows;
  std::shared_ptr<const ColumnIndex> columns;
  Overlap overlap = Overlap::product;

  void fill(Index first_row, Index first_column, const Tile& tile) const override {
    fill_counting_tile(*rows, first_row, *columns, first_column, overlap, tile);
  }
};

struct TransformedSource final : TileSource {
  std::shared_ptr<const Transform> transform;
  std::unique_ptr<TileSource> inner;
  std::vector<double> row_terms;
  std::vector<double> column_terms;

  void fill(Index first_row, Index first_column, const Tile& tile) const override {
    inner->fill(first_row, first_column, cached(tile));
    for (Index r = 0; r < tile.rows; ++r) {
      transform->apply(tile.row(r), row_terms[first_row + r], column_terms.data() + first_column);
    }
  }
};

struct CombinedSource final : TileSource {
  Kernel::Combination combination = Kernel::Combination::sum;
  std::vector<std::unique_ptr<TileSource>> operands;

  void fill(Index first_row, Index first_column, const Tile& tile) const override {
    operands[0]->fill(first_row, first_column, cached(tile));
    Scratch<double> values(tile.rows * tile.columns);
    const Tile other{values.data(), tile.rows, tile.columns, tile.columns};
    for (const auto& operand : std::span(operands).subspan(1)) {
      operand->fill(first_row, first_column, other);
      for (Index r = 0; r < tile.rows; ++r) combine(combination, tile.row(r), other.row(r));
    }
  }
};

}  // namespace

std::unique_ptr<TileSource> constant_source(double value) {
  auto source = std::make_unique<ConstantSource>();
  source->value = value;
  return source;
}

std::unique_ptr<TileSource> counting_source(std::shared_ptr<const Features> rows,
                                            std::shared_ptr<const ColumnIndex> columns,
                                            Overlap overlap) {
  auto source = std::make_unique<CountingSource>();
  source->rows = std::move(rows);
  source->columns = std::move(columns);
  source->overlap = overlap;
  return source;
}

std::unique_ptr<TileSource> transformed_source(std::shared_ptr<const Transform> transform,
                                               std::unique_ptr<TileSource> inner,
                                               std::vector<double> row_diagonal,
                                               std::vector<double> column_diagonal) {
  for (double& self : row_diagonal) self = transform->term(self);
  for (double& self : column_diagonal) self = transform->term(self);
  auto source = std::make_unique<TransformedSource>();
  source->transform = std::move(transform);
  source->inner = std::move(inner);
  source->row_terms = std::move(row_diagonal);
  source->column_terms = std::move(column_diagonal);
  return source;
}

std::unique_ptr<TileSource> combined_source(Kernel::Combination combination,
                                            std::vector<std::unique_ptr<TileSource>> operands) {
  auto source = std::make_unique<CombinedSource>();
  source->combination = combination;
  source->operands = std::move(operands);
  return source;
}

}  // namespace gramtile
