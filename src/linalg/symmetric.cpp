#include "linalg/symmetric.hpp"

#include <cmath>

#include "core/threads.hpp"
#include "linalg/shares.hpp"

namespace gramtile {
namespace {

/// An entry of a list of rows or of columns, and where this rank keeps it.
struct Held {
  Index position;
  Index local;
};

std::vector<Held> held_of(const BlockCyclic& axis, std::span<const Index> list) {
  std::vector<Held> held;
  for (Index k = 0; k < std::ssize(list); ++k) {
    const GlobalIndex index{list[k]};
    if (axis.owner(index) == axis.me) held.push_back({k, axis.held_before(index)});
  }
  return held;
}

std::span<const Held> from_position(std::span<const Held> held, Index position) {
  return {std::ranges::lower_bound(held, position, {}, &Held::position), held.end()};
}

/// This rank's entries of a list along one axis, by the process that has them along another.
std::vector<std::vector<Held>> held_by_peer(const BlockCyclic& axis, std::span<const Index> list,
                                            std::span<const Index> peer_list) {
  std::vector<std::vector<Held>> by_peer(axis.processes);
  for (const Held& held : held_of(axis, list)) {
    by_peer[axis.owner(GlobalIndex{peer_list[held.position]})].push_back(held);
  }
  return by_peer;
}

/// One end of a move of a lower triangle between two matrices on one grid.
class MoveEnd {
 public:
  MoveEnd(const DistributedMatrix& matrix, std::span<const Index> list,
          std::span<const Index> peer_list)
      : rows_(held_by_peer(matrix.rows(), list, peer_list)),
        columns_(held_by_peer(matrix.columns(), list, peer_list)) {}

  /// Both ends visit the entries that they share in the same order.
  template <class Visit>
  void for_each(int peer, Range band, const Visit& visit) const {
    for (const Held& column : from_position(columns_[peer % columns_.size()], band.begin)) {
      if (column.position >= band.end) return;
      for (const Held& row : from_position(rows_[peer / columns_.size()], column.position))
        visit(row.local, column.local);
    }
  }

 private:
  std::vector<std::vector<Held>> rows_;
  std::vector<std::vector<Held>> columns_;
};

/// sum += Σ factors[k] · columns[k], four columns to each sweep over the sum.
void add_columns(std::span<const double* const> columns, std::span<const double> factors,
                 Range rows, double* __restrict sum) {
  std::size_t k = 0;
  for (; k + 4 <= columns.size(); k += 4) {
    const std::array from{columns[k], columns[k + 1], columns[k + 2], columns[k + 3]};
    const std::array by{factors[k], factors[k + 1], factors[k + 2], factors[k + 3]};
#pragma omp simd
    for (Index i = rows.begin; i < rows.end; ++i) {
      sum[i] +=
          (by[0] * from[0][i] + by[1] * from[1][i]) + (by[2] * from[2][i] + by[3] * from[3][i]);
    }
  }
  for (; k < columns.size(); ++k) {
    for (Index i = rows.begin; i < rows.end; ++i) sum[i] += factors[k] * columns[k][i];
  }
}

}  // namespace

DistributedMatrix lower_part(const DistributedMatrix& matrix, std::span<const Index> positions) {
  const Communicator& comm = matrix.grid().comm;
  const Range all{0, std::ssize(positions)};
  DistributedMatrix part = matrix.sibling(all.end, all.end);
  const MoveEnd from(matrix, positions, indices(all));
  const MoveEnd to(part, indices(all), positions);
  const Index width = std::max<Index>(1, (Index{1} << 20) / (all.end + 1) * comm.size());
  Buffer<double> outgoing;
  for (Index first = 0; first < all.end; first += width) {
    const Range band = all.window(first, width);
    outgoing.clear();
    std::vector<Index> offsets{0};
    for (int peer = 0; peer < comm.size(); ++peer) {
      from.for_each(peer, band, [&](Index i, Index j) { outgoing.push_back(matrix.local(i, j)); });
      offsets.push_back(std::ssize(outgoing));
    }
    const Buffer<double> arrived = comm.exchange(outgoing, offsets).values;
    const double* next = arrived.data();
    for (int peer = 0; peer < comm.size(); ++peer) {
      to.for_each(peer, band, [&](Index i, Index j) { part.local(i, j) = *next++; });
    }
  }
  return part;
}

std::vector<double> diagonal_of(const DistributedMatrix& matrix) {
  std::vector<double> diagonal(matrix.rows().size);
  const std::vector<Index> columns = matrix.columns().held();
  for (const auto& [j, i] : held_of(matrix.rows(), columns))
    diagonal[columns[j]] = matrix.local(i, j);
  matrix.grid().comm.reduce(Reduction::sum, diagonal);
  return diagonal;
}

void gather_block(const DistributedMatrix& matrix, std::span<const Index> positions, Table& block) {
  const Communicator& comm = matrix.grid().comm;
  if (comm.size() > 1) std::ranges::fill(block.values(), 0);
  const std::vector<Held> rows = held_of(matrix.rows(), positions);
  // Reading the matrix is what takes the time, so one triangle is read and then mirrored.
  const std::vector<Held> columns = held_of(matrix.columns(), positions);
  for (std::size_t k = 0; k < columns.size(); ++k) {
    const double* const from = matrix.data() + columns[k].local * matrix.stride();
    const double* const next =
        matrix.data() + columns[std::min(k + 1, columns.size() - 1)].local * matrix.stride();
    double* const to = block.row(columns[k].position).data();
    for (const Held& row : from_position(rows, columns[k].position)) {
      __builtin_prefetch(next + row.local, 0, 2);
      to[row.position] = from[row.local];
    }
  }
  if (comm.size() > 1) comm.reduce(Reduction::sum, block.values());
  constexpr Index kSide = 8;
  const Index size = std::ssize(positions);
  for (Index first = 0; first < size; first += kSide) {
    for (Index j = first; j < size; ++j) {
      for (Index i = first; i < std::min(first + kSide, j); ++i) block(j, i) = block(i, j);
    }
  }
}

std::vector<double> combine_columns(const DistributedMatrix& matrix,
                                    std::span<const Index> positions,
                                    std::span<const double> factors) {
  std::vector<const double*> columns;
  std::vector<double> own_factors;
  for (const auto& [k, j] : held_of(matrix.columns(), positions)) {
    if (factors[k] == 0) continue;
    columns.push_back(matrix.data() + j * matrix.stride());
    own_factors.push_back(factors[k]);
  }
  std::vector<double> mine(matrix.rows().local_size());
  parallel_for(thread_count(), [&, parts = thread_count()](Index part, int /*thread*/) {
    add_columns(columns, own_factors, Range{0, std::ssize(mine)}.piece(part, parts), mine.data());
  });
  if (matrix.grid().comm.size() == 1) return mine;
  std::vector<double> sum(matrix.rows().size);
  const std::vector<Index> rows = matrix.rows().held();
  for (std::size_t i = 0; i < rows.size(); ++i) sum[rows[i]] = mine[i];
  matrix.grid().comm.reduce(Reduction::sum, sum);
  return sum;
}

Table multiply(const DistributedMatrix& matrix, const Table& vectors) {
  const std::vector<Index> columns = matrix.columns().held();
  const Tile turned{const_cast<double*>(matrix.data()), std::ssize(columns),
                    matrix.rows().local_size(), matrix.stride()};
  Table product(vectors.rows(), vectors.columns());
  product.place_rows(columns, product_of(turned, vectors.pick_rows(matrix.rows().held())));
  matrix.grid().comm.reduce(Reduction::sum, product.values());
  return product;
}

std::vector<double> centre_lower(DistributedMatrix& matrix, std::span<const double> weights,
                                 bool subtract_means) {
  const double total = std::reduce(weights.begin(), weights.end());
  std::vector<double> means(weights.size());
  matrix.for_each_lower([&](double value, Index row, Index column) {
    means[row] += weights[column] * value;
    if (row != column) means[column] += weights[row] * value;
  });
  matrix.grid().comm.reduce(Reduction::sum, means);
  for (double& mean : means) mean = subtract_means ? mean / total : 0;
  const double grand_mean =
      std::inner_product(means.begin(), means.end(), weights.begin(), 0.0) / total;
  matrix.for_each_lower([&](double& value, Index row, Index column) {
    value = ((value - means[row]) - (means[column] - grand_mean)) *
            std::sqrt(weights[row] * weights[column]);
  });
  return means;
}

}  // namespace gramtile
