#pragma once

#include <array>
#include <memory>

#include "core/buffer.hpp"
#include "core/table.hpp"
#include "parallel/grid.hpp"
#include "parallel/partition.hpp"

namespace gramtile {

class BlacsContext;

/// A matrix in ScaLAPACK's block-cyclic layout. Each rank holds its part column by column.
template <class T>
class Distributed {
 public:
  /// Uninitialised: memory becomes resident only where it is written. Collective.
  Distributed(const Grid& grid, Index rows, Index columns);

  /// Another matrix that ScaLAPACK can combine with this one.
  [[nodiscard]] Distributed sibling(Index rows, Index columns) const;

  [[nodiscard]] const Grid& grid() const { return grid_; }
  [[nodiscard]] const BlockCyclic& rows() const { return rows_; }
  [[nodiscard]] const BlockCyclic& columns() const { return columns_; }

  /// The distance from one local column to the next.
  [[nodiscard]] Index stride() const { return stride_; }
  T* data() { return values_.data(); }
  [[nodiscard]] const T* data() const { return values_.data(); }
  T& local(Index row, Index column) { return values_[column * stride_ + row]; }
  [[nodiscard]] T local(Index row, Index column) const { return values_[column * stride_ + row]; }
  [[nodiscard]] std::array<int, 9> descriptor() const;

  /// The local rows that are on or below the diagonal in a local column.
  [[nodiscard]] Range lower_rows(Index column) const {
    return {rows_.held_before(columns_.global(LocalIndex{column})), rows_.local_size()};
  }

  /// Calls visit(entry, global row, global column) for each local entry on or below the diagonal.
  template <class Visit>
  void for_each_lower(const Visit& visit) {
    const std::vector<Index> global_rows = rows_.held();
    const std::vector<Index> global_columns = columns_.held();
    for (Index j = 0; j < std::ssize(global_columns); ++j) {
      const Range lower = lower_rows(j);
      for (Index i = lower.begin; i < lower.end; ++i) {
        visit(local(i, j), global_rows[i], global_columns[j]);
      }
    }
  }

  void add_to_diagonal(std::span<const double> values);

  /// Takes its entries from the whole matrix, which every rank has.
  void assign(const Table& whole);
  /// This rank's share of whole rows, cut to the `wanted` columns. Collective.
  [[nodiscard]] Table share_of_rows(const Partition& partition, Range wanted) const;

 private:
  Distributed(const Grid& grid, std::shared_ptr<const BlacsContext> context, Index rows,
              Index columns);

  Grid grid_;
  std::shared_ptr<const BlacsContext> context_;
  BlockCyclic rows_;
  BlockCyclic columns_;
  Index stride_;
  Buffer<T> values_;
};

using DistributedMatrix = Distributed<double>;

/// The elements that the fullest rank allocates for a matrix of order n.
double local_elements(GridShape shape, Index block, Index n);

bool is_indexable(GridShape shape, Index block, Index n);

/// Refuses an order whose local parts would pass ScaLAPACK's 32-bit indices, and says how many
/// ranks would do.
void require_indexable(GridShape shape, Index block, Index n);

}  // namespace gramtile
