#include "gram/preconditioners.hpp"

#include <cmath>

#include "core/random.hpp"
#include "gram/panels.hpp"
#include "gram/tile_operator.hpp"
#include "linalg/shares.hpp"
#include "linalg/woodbury.hpp"

namespace gramtile {
namespace {

constexpr Index kPivotsAtOnce = 128;

/// Woodbury's identity subtracts, and keeps no digit if the diagonal is less than this share of the
/// largest eigenvalue.
constexpr double kLeastRidge = 1e-12;

/// Distinct positions, drawn in proportion to their `weights`.
std::vector<Index> draw_pivots(std::span<const double> weights, Index count, Index round) {
  std::vector<double> sums(weights.size());
  std::partial_sum(weights.begin(), weights.end(), sums.begin());
  Random random(0, round);
  std::vector<Index> pivots(count);
  for (Index& pivot : pivots)
    pivot = std::ranges::lower_bound(sums, random.uniform() * sums.back()) - sums.begin();
  std::ranges::sort(pivots);
  pivots.erase(std::unique(pivots.begin(), pivots.end()), pivots.end());
  return pivots;
}

/// The columns of some `rows` of a table that the ranks share by columns. Collective.
Table columns_at(const Communicator& comm, const Table& table, Index rows, Range mine,
                 std::span<const Index> pivots) {
  Table picked(rows, std::ssize(pivots));
  for (Index k = 0; k < rows; ++k) {
    for (Index j = 0; j < picked.columns(); ++j) {
      if (mine.contains(pivots[j])) picked(k, j) = table(k, pivots[j] - mine.begin);
    }
  }
  comm.reduce(Reduction::sum, picked.values());
  return picked;
}

Table pivot_rows(Job& job, const FeatureSpace& space, const ColumnPanel& panel, Index width,
                 std::span<const Index> pivots) {
  const TileSource source = panel.tiles(job, space.training(), pivots);
  Table rows(std::ssize(pivots), width);
  job.comm().together([&] { fill_band(source, 0, tile_of(rows)); });
  return rows;
}

}  // namespace

double pivoted_bytes(Index share, Index pivots) {
  return static_cast<double>(sizeof(double) * ((pivots + kPivotsAtOnce) * (share + pivots)));
}

Index pivot_count(Index n, Index share, double room) {
  // Making it takes 2·n·r² operations, which at this rank is the time of about ten passes.
  Index pivots = std::min(n, static_cast<Index>(10 * std::sqrt(n)));
  while (pivots > 0 && pivoted_bytes(share, pivots) > room) pivots = pivots * 15 / 16;
  return pivots;
}

Operator pivoted_preconditioner(Job& job, const FeatureSpace& space, std::span<const Index> samples,
                                std::vector<double> ridge, double room) {
  const Communicator& comm = job.comm();
  auto step = job.step("preconditioner");
  const Range mine = own_part(space, samples);
  const Index most = pivot_count(std::ssize(samples), comm.max(mine.size()), room);
  std::vector<double> rest;  // the diagonal of what the factor has not yet taken
  for (const Index sample : slice(samples, mine))
    rest.push_back(space.training().diagonal[sample - space.training().partition.mine().begin]);
  const double trace = comm.sum(std::reduce(rest.begin(), rest.end()));
  const double noise = 1e-10 * trace / static_cast<double>(samples.size());

  const ColumnPanel panel(job, space, slice(samples, mine));
  Table factor(most, mine.size());  // transposed
  Index rank = 0;
  for (Index round = 0, added = 1; rank < most && added > 0; ++round) {
    const std::vector<Index> pivots =
        draw_pivots(comm.concatenate(rest), std::min(kPivotsAtOnce, most - rank), round);
    Table rows = pivot_rows(job, space, panel, mine.size(), pick(samples, pivots));
    add_product(transposed(columns_at(comm, factor, rank, mine, pivots)), {factor, {0, rank}},
                tile_of(rows), -1);
    const Table mix = whitening(comm, columns_at(comm, rows, rows.rows(), mine, pivots), noise);
    added = mix.columns();
    add_product(transposed(mix), rows, tile_of(factor, {rank, rank + added}));
    for (const Index end = rank + added; rank < end; ++rank) {
      for (Index i = 0; i < mine.size(); ++i)
        rest[i] = std::max(0.0, rest[i] - factor(rank, i) * factor(rank, i));
    }
    step.reach(std::pow(static_cast<double>(rank) / static_cast<double>(most), 2));
  }
  factor.keep_rows(rank);
  for (double& value : ridge) value = std::max(value, kLeastRidge * trace);
  return woodbury_inverse(comm, std::move(ridge), std::move(factor));
}

Operator feature_preconditioner(const Communicator& comm, const FeatureMatrix& matrix,
                                std::vector<double> ridge, double room) {
  const SparseRows& all = matrix.shared;
  // A solve with the core then takes about as long as a product with the features.
  const double entries = comm.sum(static_cast<double>(all.values.size())) / comm.size();
  const double affordable = std::min(3 * entries, std::max(room, 0.0) / sizeof(double));
  SparseRows heaviest{.width = std::min(all.width, static_cast<Index>(std::sqrt(affordable)))};
  double trace = 0;
  for (Index i = 0; i < all.rows(); ++i) {
    ridge[i] += matrix.diagonal[i];
    for (Index e = all.columns.offsets[i]; e < all.columns.offsets[i + 1]; ++e) {
      trace += all.values[e] * all.values[e];
      if (all.columns.values[e] < heaviest.width)
        heaviest.add(all.columns.values[e], all.values[e]);
    }
    heaviest.columns.end_row();
  }
  trace = comm.sum(trace);
  for (double& value : ridge) value = std::max(value, kLeastRidge * trace);
  return woodbury_inverse(comm, std::move(ridge), std::move(heaviest));
}

}  // namespace gramtile
