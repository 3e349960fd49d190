#include "linalg/distributed_matrix.hpp"

#include <limits>

#include "core/errors.hpp"
#include "core/text.hpp"
#include "linalg/scalapack.hpp"

namespace gramtile {
namespace {

/// An odd number of cache lines, so that the entries of a row do not all fall in one cache set.
Index stride_for(Index local_rows) { return (ceil_div(local_rows, 8) | 1) * 8; }

}  // namespace

class BlacsContext {
 public:
  explicit BlacsContext(const Grid& grid) : id_(Csys2blacs_handle(raw_handle(grid.comm))) {
    const int system_handle = id_;
    Cblacs_gridinit(&id_, "Row", grid.shape.rows, grid.shape.columns);
    Cfree_blacs_system_handle(system_handle);
  }
  ~BlacsContext() { Cblacs_gridexit(id_); }
  BlacsContext(const BlacsContext&) = delete;
  BlacsContext& operator=(const BlacsContext&) = delete;

  [[nodiscard]] int id() const { return id_; }

 private:
  int id_;
};

template <class T>
Distributed<T>::Distributed(const Grid& grid, Index rows, Index columns)
    : Distributed(grid, std::make_shared<BlacsContext>(grid), rows, columns) {}

template <class T>
Distributed<T>::Distributed(const Grid& grid, std::shared_ptr<const BlacsContext> context,
                            Index rows, Index columns)
    : grid_(grid),
      context_(std::move(context)),
      rows_(grid.row_axis(rows)),
      columns_(grid.column_axis(columns)),
      stride_(stride_for(rows_.local_size())) {
  grid.comm.together([&] { values_.resize(stride_ * std::max<Index>(columns_.local_size(), 1)); });
}

template <class T>
Distributed<T> Distributed<T>::sibling(Index rows, Index columns) const {
  return {grid_, context_, rows, columns};
}

template <class T>
std::array<int, 9> Distributed<T>::descriptor() const {
  constexpr int kDense = 1;
  const int block = narrow<int>(grid_.block);
  return {kDense,
          context_->id(),
          narrow<int>(rows_.size),
          narrow<int>(columns_.size),
          block,
          block,
          0,
          0,
          narrow<int>(stride_)};
}

template <class T>
void Distributed<T>::add_to_diagonal(std::span<const double> values) {
  for (Index j = 0; j < columns_.local_size(); ++j) {
    const GlobalIndex index = columns_.global(LocalIndex{j});
    if (rows_.owner(index) != rows_.me) continue;
    local(rows_.held_before(index), j) += static_cast<T>(values[static_cast<Index>(index)]);
  }
}

template <class T>
void Distributed<T>::assign(const Table& whole) {
  const std::vector<Index> global_rows = rows_.held();
  const std::vector<Index> global_columns = columns_.held();
  for (Index j = 0; j < std::ssize(global_columns); ++j) {
    for (Index i = 0; i < std::ssize(global_rows); ++i) {
      local(i, j) = static_cast<T>(whole(global_rows[i], global_columns[j]));
    }
  }
}

template <class T>
Table Distributed<T>::share_of_rows(const Partition& partition, Range wanted) const {
  const Communicator& comm = grid_.comm;
  const Range my_columns = columns_.held_among(wanted);
  Buffer<double> outgoing;
  outgoing.reserve(rows_.local_size() * my_columns.size());
  std::vector<Index> offsets{0};
  for (int rank = 0; rank < comm.size(); ++rank) {
    const Range its_rows = rows_.held_among(partition.share(rank));
    for (Index j = my_columns.begin; j < my_columns.end; ++j) {
      for (Index i = its_rows.begin; i < its_rows.end; ++i) outgoing.push_back(local(i, j));
    }
    offsets.push_back(std::ssize(outgoing));
  }
  const Buffer<double> arrived = comm.exchange(outgoing, offsets).values;
  outgoing = Buffer<double>();

  const Range mine = partition.mine();
  Table share(mine.size(), wanted.size());
  const double* next = arrived.data();
  for (int rank = 0; rank < comm.size(); ++rank) {
    const BlockCyclic row_axis = rows_.seen_by(rank / grid_.shape.columns);
    const BlockCyclic column_axis = columns_.seen_by(rank % grid_.shape.columns);
    const Range its_rows = row_axis.held_among(mine);
    for (const Index j : indices(column_axis.held_among(wanted))) {
      const auto column = static_cast<Index>(column_axis.global(LocalIndex{j})) - wanted.begin;
      for (Index i = its_rows.begin; i < its_rows.end; ++i) {
        share(static_cast<Index>(row_axis.global(LocalIndex{i})) - mine.begin, column) = *next++;
      }
    }
  }
  return share;
}

template class Distributed<double>;
template class Distributed<float>;

double local_elements(GridShape shape, Index block, Index n) {
  const Index rows = BlockCyclic{n, block, shape.rows, 0}.local_size();
  const Index columns = BlockCyclic{n, block, shape.columns, 0}.local_size();
  return static_cast<double>(stride_for(rows)) * static_cast<double>(columns);
}

bool is_indexable(GridShape shape, Index block, Index n) {
  return local_elements(shape, block, n) <= std::numeric_limits<int>::max();
}

void require_indexable(GridShape shape, Index block, Index n) {
  if (is_indexable(shape, block, n)) return;
  constexpr double kMost = std::numeric_limits<int>::max();
  const auto order = static_cast<double>(n);
  auto ranks = static_cast<int>(std::clamp(order * order / kMost, 1.0, 1e9));
  while (!is_indexable(GridShape::squarest(ranks), block, n)) ++ranks;
  const GridShape enough = GridShape::squarest(ranks);
  refuse(
      "a matrix of {} samples on a {}x{} grid passes ScaLAPACK's limit of 2^31 elements for each "
      "rank; use at least {} ranks ({}x{}), or fewer samples with --sample",
      with_commas(n), shape.rows, shape.columns, ranks, enough.rows, enough.columns);
}

}  // namespace gramtile
