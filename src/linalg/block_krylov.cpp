#include "linalg/block_krylov.hpp"

#include <cmath>

#include "core/random.hpp"
#include "linalg/shares.hpp"

namespace gramtile {
namespace {

constexpr Index kBlocksInBasis = 6;
constexpr Index kBlocksKept = 2;

}  // namespace

Index BlockKrylov::block_width(Index count) { return ceil_div(count + 2 + count / 8, 4) * 4; }

double BlockKrylov::bytes(Index n, Index count, int ranks) {
  const auto width = static_cast<double>(std::min(block_width(count), n));
  const double shared = (2 * kBlocksInBasis + 2 * kBlocksKept + 4) * width * static_cast<double>(n);
  return sizeof(double) * (shared / ranks + 4 * std::pow(kBlocksInBasis * width, 2)) +
         state_bytes(n, count);
}

double BlockKrylov::state_bytes(Index n, Index count) {
  constexpr Index kCopies = 3;  // as it is gathered, kept and written
  return static_cast<double>(sizeof(double) * kCopies * 2 * kBlocksKept *
                             std::min(block_width(count), n) * n);
}

BlockKrylov::BlockKrylov(Communicator comm, Partition rows, Operator matrix, Index count,
                         double tolerance, double noise)
    : comm_(std::move(comm)),
      rows_(std::move(rows)),
      matrix_(std::move(matrix)),
      count_(count),
      tolerance_(tolerance),
      noise_(noise),
      width_(std::min(block_width(count), rows_.size())),
      basis_(rows_.mine().size(), kBlocksInBasis * width_),
      images_(basis_),
      projection_(basis_.columns(), basis_.columns()),
      next_(basis_.rows(), width_) {
  for (Index i = 0; i < next_.rows(); ++i) {
    Random random(0, rows_.mine().begin + i);
    for (double& value : next_.row(i)) value = random.uniform() - 0.5;
  }
}

// Twice, since the first round magnifies what rounding left of the basis in nearly dependent
// directions. One that the second round still shortens much is all rounding.
void BlockKrylov::orthonormalise(Table& block) {
  std::vector<double> scales = column_dots(comm_, block, block);
  for (double& scale : scales) scale = scale > 0 ? 1 / std::sqrt(scale) : 0;
  Table scaled(block.rows(), block.columns());
  add_scaled_columns(scaled, block, scales);
  block = std::move(scaled);
  for (const double floor : {1e-13, 0.1}) {
    add_product(used(basis_), inner_products(comm_, used(basis_), block), tile_of(block), -1);
    block = product_of(block, whitening(comm_, inner_products(comm_, block, block), floor));
  }
}

void BlockKrylov::append(const Table& vectors, const Table& images) {
  const Index first = std::exchange(size_, size_ + vectors.columns());
  for (Index i = 0; i < vectors.rows(); ++i) {
    std::ranges::copy(vectors.row(i), &basis_(i, first));
    std::ranges::copy(images.row(i), &images_(i, first));
  }
  const Table products = inner_products(comm_, used(basis_), images);
  for (Index i = 0; i < size_; ++i) {
    for (Index j = first; j < size_; ++j)
      projection_(i, j) = projection_(j, i) = products(i, j - first);
  }
}

Table BlockKrylov::best_combinations(Index count) const {
  return ritz_.vectors.pick_columns(indices({0, std::min(count, size_)}));
}

void BlockKrylov::extract() {
  const std::vector<Index> all = indices({0, size_});
  ritz_ = shared_eigenpairs(comm_, projection_.pick_rows(all).pick_columns(all));
  const Table best = best_combinations(width_);
  Table scaled(best.rows(), best.columns());
  add_scaled_columns(scaled, best, ritz_.values);
  next_ = product_of(used(images_), best);
  add_product(used(basis_), scaled, tile_of(next_), -1);

  const double largest = std::max(ritz_.values[0], noise_);
  const double enough = std::max(tolerance_ * largest, noise_);
  const std::vector<double> squares = column_dots(comm_, next_, next_);
  std::vector<Index> open = indices({0, next_.columns()});
  std::erase_if(open, [&](Index j) { return std::sqrt(squares[j]) <= enough; });
  const double worst = std::ranges::max(slice(squares, Range{0, best.columns()}.window(0, count_)));
  status.residual = largest > 0 ? std::sqrt(worst) / largest : 0;
  status.finished = open.empty() || open[0] >= count_;
  next_ = next_.pick_columns(open);
}

void BlockKrylov::step() {
  if (size_ + next_.columns() > basis_.columns()) {
    const Table kept = best_combinations(kBlocksKept * width_);
    const Table vectors = product_of(used(basis_), kept);
    const Table images = product_of(used(images_), kept);
    size_ = 0;
    append(vectors, images);
  }
  orthonormalise(next_);
  const bool exhausted = next_.columns() == 0;
  if (!exhausted) append(next_, matrix_(next_));
  status.passes += 1;
  extract();
  status.finished = status.finished || exhausted;
}

Eigenpairs BlockKrylov::pairs() {
  const Table best = best_combinations(count_);
  return {pick(ritz_.values, indices({0, best.columns()})), product_of(used(basis_), best)};
}

// What a restart would keep.
Buffer<double> BlockKrylov::state() const {
  Table kept(basis_.columns(), std::min(kBlocksKept * width_, size_));
  std::ranges::copy(best_combinations(kept.columns()).values(), kept.values().begin());
  Buffer<double> values = comm_.concatenate(product_of(basis_, kept).values());
  const Buffer<double> images = comm_.concatenate(product_of(images_, kept).values());
  values.insert(values.end(), images.begin(), images.end());
  return values;
}

void BlockKrylov::restore(std::span<const double> state) {
  const Index columns = std::ssize(state) / 2 / rows_.size();
  size_ = 0;
  append(rows_of(state, columns, rows_.mine()),
         rows_of(state.subspan(state.size() / 2), columns, rows_.mine()));
  extract();
}

}  // namespace gramtile
