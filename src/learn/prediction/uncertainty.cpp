#include "learn/prediction/uncertainty.hpp"

#include <cmath>
#include <map>

#include "core/text.hpp"
#include "gram/assemble.hpp"
#include "gram/panels.hpp"
#include "learn/footprint.hpp"
#include "learn/ridge_direct.hpp"
#include "linalg/cholesky.hpp"
#include "linalg/shares.hpp"
#include "parallel/fetch.hpp"

namespace gramtile {
namespace {

/// The new samples in one triangular solve, for each column of the grid.
constexpr Index kSidesEach = 512;

}  // namespace

struct Uncertainty::Factor {
  Factor(Job& job, const Grid& grid, const FeatureSpace& space, System its_system, double its_alpha)
      : system(std::move(its_system)),
        alpha(its_alpha),
        lower(assemble_lower(job, grid, space, system.samples)),
        panel(job, space, pick(system.samples, lower.rows().held())) {
    const auto step =
        job.step("factorising", cholesky_seconds(grid.comm.size(), lower.rows().size));
    factorise_ridge(lower, ridge_diagonal(system.weights, alpha), alpha, system.samples);
    const Table all = solve_cholesky(lower, Table(lower.rows().size, 1, 1));
    ones_sum = std::reduce(all.values().begin(), all.values().end());
    ones = all.pick_rows(lower.rows().held());
  }

  /// For each row, kᵀA⁻¹k and 1ᵀA⁻¹k.
  Table forms(Job& job, const MappedSamples& samples, std::span<const Index> rows) const {
    DistributedMatrix sides = lower.sibling(lower.rows().size, std::ssize(rows));
    const std::vector<Index> mine = sides.columns().held();
    const Tile tile{sides.data(), std::ssize(mine), ones.rows(), sides.stride()};
    const TileSource source = panel.tiles(job, samples, pick(rows, mine));
    job.comm().together([&] { fill_band(source, 0, tile); });
    const Table along_ones = product_of(tile, ones);
    solve_lower(lower, sides);
    Table sums(std::ssize(rows), 2);
    for (Index k = 0; k < tile.rows; ++k) {
      sums(mine[k], 0) =
          std::transform_reduce(tile.row(k).begin(), tile.row(k).end(), tile.row(k).begin(), 0.0);
      sums(mine[k], 1) = along_ones(k, 0);
    }
    job.comm().reduce(Reduction::sum, sums.values());
    return sums;
  }

  System system;
  double alpha;
  DistributedMatrix lower;
  ColumnPanel panel;
  Table ones;  ///< A⁻¹1, at the local rows.
  double ones_sum = 0;
};

Uncertainty::Uncertainty(Job& job, const Grid& grid, const FeatureSpace& space, const Model& model)
    : model_(model) {
  const auto phase = job.phase(Phase::solve);
  const Table weights = transpose(whole_table(job.comm(), model.noise.weights));
  std::map<std::pair<double, std::vector<double>>, System> systems;
  for (Index j = 0; j < weights.rows(); ++j) {
    systems[{model.noise.alphas[j], {weights.row(j).begin(), weights.row(j).end()}}]
        .outputs.push_back(j);
  }
  double bytes = 0;
  for (auto& [key, system] : systems) {
    for (Index i = 0; i < weights.columns(); ++i) {
      if (key.second[i] == 0) continue;
      system.samples.push_back(i);
      system.weights.push_back(key.second[i]);
    }
    const Index n = std::ssize(system.samples);
    require_indexable(grid.shape, grid.block, n);
    bytes +=
        choose_learner_solver(footprint_of(job, grid, space, n, kSidesEach / 8 / grid.shape.rows),
                              {.solver = "cholesky"}, 0)
            .bytes;
  }
  job.require_memory(
      bytes, "--std, which factorises the matrix of " + counted(weights.columns(), "sample") + ",",
      "use more nodes, or leave it out");
  for (auto& [key, system] : systems)
    factors_.push_back(std::make_shared<Factor>(job, grid, space, std::move(system), key.first));
}

Table Uncertainty::deviations(Job& job, const MappedSamples& samples,
                              std::span<const Index> rows) const {
  const auto phase = job.phase(Phase::solve);
  const Buffer<double> selves = Fetch(job.comm(), samples.partition, rows).fixed(samples.diagonal);
  const Range all{0, std::ssize(rows)};
  Table result(all.end, std::ssize(model_.outputs));
  for (const auto& factor : factors_) {
    const Index width = kSidesEach * factor->lower.grid().shape.columns;
    for (Index first = 0; first < all.end; first += width) {
      const Table forms = factor->forms(job, samples, slice(rows, all.window(first, width)));
      for (Index k = 0; k < forms.rows(); ++k) {
        double variance = selves[first + k] + factor->alpha - forms(k, 0);
        if (model_.noise.has_intercept) variance += std::pow(1 - forms(k, 1), 2) / factor->ones_sum;
        for (const Index j : factor->system.outputs)
          result(first + k, j) = std::sqrt(model_.noise.scales[j] * std::max(variance, 0.0));
      }
    }
  }
  return result;
}

}  // namespace gramtile
