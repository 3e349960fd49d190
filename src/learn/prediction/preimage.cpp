#include "learn/prediction/preimage.hpp"

#include <cmath>

#include "core/errors.hpp"
#include "linalg/dense.hpp"
#include "parallel/fetch.hpp"

namespace gramtile {
namespace {

Table dense_vectors(const Ragged<Coordinate>& vectors, Index dimension) {
  Table dense(vectors.size(), dimension);
  for (Index i = 0; i < vectors.size(); ++i) {
    for (const auto& [index, value] : vectors[i]) {
      if (index < dimension) dense(i, index) = value;
    }
  }
  return dense;
}

double squared_length(std::span<const double> row) {
  return std::transform_reduce(row.begin(), row.end(), row.begin(), 0.0);
}

}  // namespace

void require_preimages(const Model& model, const Kernel& kernel) {
  if (model.kind != Model::Kind::projection)
    refuse("denoise needs the result of `pca`, not a model");
  if ((kernel.name == "gaussian" ? kernel.operands[0] : kernel).name == "linear") return;
  refuse("denoise needs a PCA of vectors under linear or gaussian(linear), not {}", kernel.text);
}

Preimages::Preimages(Job& job, const Kernel& kernel, const Model& model, const Samples& training)
    : comm_(job.comm()), model_(model), samples_(training.size()) {
  Index dimension = training.contents.dimension;
  for (const Coordinate& entry : training.vectors.values)
    dimension = std::max(dimension, entry.index + 1);
  dimension = comm_.max(dimension);
  job.require_memory(sizeof(double) * static_cast<double>(dimension) *
                         static_cast<double>(training.local_size() + 1024),
                     "holding the training vectors densely", "use more nodes");
  vectors_ = dense_vectors(training.vectors, dimension);
  if (kernel.name != "gaussian") return;
  gaussian_ = std::get<Kernel::Transformed>(kernel.definition).get();
  for (Index i = 0; i < vectors_.rows(); ++i)
    terms_.push_back(gaussian_->term(squared_length(vectors_.row(i))));
}

std::vector<Index> Preimages::move(Table& points, const Table& weights) {
  Table pulls = weights;
  if (gaussian_ != nullptr) {
    pulls = product_of(points, transposed(vectors_));
    for (Index k = 0; k < points.rows(); ++k) {
      gaussian_->apply(pulls.row(k), gaussian_->term(squared_length(points.row(k))), terms_.data());
    }
    combine(Kernel::Combination::product, pulls.values(), weights.values());
  }
  Table sums = product_of(pulls, vectors_);
  Table totals = product_of(pulls, Table(vectors_.rows(), 1, 1));
  comm_.reduce(Reduction::sum, sums.values());
  comm_.reduce(Reduction::sum, totals.values());

  std::vector<Index> moving;
  for (Index k = 0; k < points.rows(); ++k) {
    if (std::abs(totals(k, 0)) < 1e-250) {
      ++unsettled_;
      continue;
    }
    double change = 0;
    for (Index j = 0; j < points.columns(); ++j) {
      const double value = sums(k, j) / totals(k, 0);
      change += std::pow(value - std::exchange(points(k, j), value), 2);
    }
    if (gaussian_ != nullptr && change > 1e-16 * squared_length(points.row(k))) moving.push_back(k);
  }
  return moving;
}

Table Preimages::vectors_of(const Samples& samples, std::span<const Index> rows) const {
  return dense_vectors(Fetch(comm_, samples.partition, rows).ragged(samples.vectors),
                       vectors_.columns());
}

Table Preimages::find(Table points, const Table& scores) {
  constexpr Index kMostSteps = 500;
  // The projection is Σ weightᵢ·φ(xᵢ), the training mean included.
  Table weights(points.rows(), vectors_.rows(), 1 / static_cast<double>(samples_));
  add_product(scores, transposed(model_.coefficients), tile_of(weights));
  std::vector<Index> open = indices({0, points.rows()});
  for (Index step = 0; step < kMostSteps && !open.empty(); ++step) {
    Table some = points.pick_rows(open);
    const std::vector<Index> moving = move(some, weights.pick_rows(open));
    points.place_rows(open, some);
    open = pick(open, moving);
  }
  unsettled_ += std::ssize(open);
  return points;
}

}  // namespace gramtile
