// Kernel PCA (Schölkopf, Smola and Müller 1998): the eigenpairs (λ, v) of H·K·H, with H = I −
// 11ᵀ/n. The scores are v·√λ. A new sample's are (k − m)ᵀ·H·v/√λ, with m the means of K's columns,
// which makes the projection a model like any other.
#include "learn/pca.hpp"

#include <cmath>
#include <limits>

#include "core/errors.hpp"
#include "core/text.hpp"
#include "gram/assemble.hpp"
#include "gram/feature_matrix.hpp"
#include "gram/tile_operator.hpp"
#include "learn/convergence.hpp"
#include "learn/learners.hpp"
#include "linalg/block_krylov.hpp"
#include "linalg/eigensolver.hpp"
#include "linalg/shares.hpp"
#include "linalg/symmetric.hpp"

namespace gramtile {
namespace {

constexpr Index kDefaultComponents = 10;

struct Decomposition {
  Eigenpairs pairs;           ///< With this rank's rows of the vectors.
  std::vector<double> means;  ///< Of K's columns, for those rows.
  double variance = 0;        ///< The trace of H·K·H.
  Iteration::Status status;
};

double variance_of(const Communicator& comm, const FeatureSpace& space,
                   std::span<const double> means) {
  const std::vector<double>& selves = space.training().diagonal;
  return comm.sum(std::transform_reduce(selves.begin(), selves.end(), means.begin(), 0.0,
                                        std::plus(), std::minus()));
}

Decomposition decompose_directly(Job& job, const Grid& grid, const FeatureSpace& space, Index count,
                                 double noise) {
  const Partition& partition = space.training().partition;
  const Index n = partition.size();
  DistributedMatrix matrix = assemble_lower(job, grid, space, indices({0, n}));
  Decomposition found{
      .means = pick(centre_lower(matrix, std::vector<double>(n, 1)), indices(partition.mine()))};
  found.variance = variance_of(job.comm(), space, found.means);
  const auto step = job.step("eigenvectors", eigensolver_seconds(grid.comm.size(), n, count));
  if (found.variance > noise) found.pairs = largest_eigenpairs(std::move(matrix), count, partition);
  return found;
}

Decomposition decompose_iteratively(Job& job, const Grid& grid, const FeatureSpace& space,
                                    const ComponentOptions& options, double noise) {
  const Communicator& comm = job.comm();
  const Partition& partition = space.training().partition;
  const Index n = partition.size();
  const Index count = component_count(options, n);
  const Index width = std::min(BlockKrylov::block_width(count), n);
  const Footprint footprint = footprint_of(job, grid, space, n, width);
  const double spare = job.spare_bytes() - BlockKrylov::bytes(n, count, comm.size());
  const Operator kernel =
      footprint.prefers_features(width, spare)
          ? feature_operator(comm, feature_matrix(job, space, indices({0, n})))
          : tile_operator(job, grid, space, indices({0, n}),
                          kUsableShare * (spare - footprint.pass_bytes(width, false)));
  const Table means = kernel(Table(partition.mine().size(), 1, 1 / static_cast<double>(n)));
  Decomposition found{.means = {means.values().begin(), means.values().end()}};
  found.variance = variance_of(comm, space, found.means);
  if (found.variance <= noise) return found;

  const Operator centred = [&](Table share) {
    centre_columns(comm, n, share);
    share = kernel(share);
    centre_columns(comm, n, share);
    return share;
  };
  const Goal goal{"iterative", options.tolerance.value_or(1e-8),
                  options.max_iterations.value_or(1000),
                  "ask for more --components, use --solver direct"};
  BlockKrylov solver(comm, partition, centred, count, goal.tolerance, noise / 4);
  const double resumed = converge(job, "components", solver, goal);
  job.checkpoint().note_resumed(resumed / solver.status.passes);
  found.pairs = solver.pairs();
  found.status = solver.status;
  found.status.passes += 1;  // for the means
  return found;
}

/// Makes the entry of largest magnitude in each column positive: the earliest, among near ties, so
/// that rounding does not decide. Collective.
void fix_signs(const Communicator& comm, Index first_row, Table& vectors) {
  std::vector<double> largest(vectors.columns());
  for (Index i = 0; i < vectors.rows(); ++i) {
    for (Index j = 0; j < vectors.columns(); ++j)
      largest[j] = std::max(largest[j], std::abs(vectors(i, j)));
  }
  comm.reduce(Reduction::max, largest);
  // Twice the row, plus 1 if its entry is negative: the minimum then carries the sign along.
  std::vector<Index> earliest(vectors.columns(), std::numeric_limits<Index>::max());
  for (Index i = 0; i < vectors.rows(); ++i) {
    for (Index j = 0; j < vectors.columns(); ++j) {
      if (std::abs(vectors(i, j)) < largest[j] * (1 - 1e-9)) continue;
      earliest[j] = std::min(earliest[j], 2 * (first_row + i) + (vectors(i, j) < 0 ? 1 : 0));
    }
  }
  comm.reduce(Reduction::min, earliest);
  for (Index i = 0; i < vectors.rows(); ++i) {
    for (Index j = 0; j < vectors.columns(); ++j) vectors(i, j) *= earliest[j] % 2 == 1 ? -1 : 1;
  }
}

/// Σᵢ weight(i)·table(i, j) over all ranks' rows, for each column j. Collective.
template <class Weight>
std::vector<double> weighted_sums(const Communicator& comm, const Table& table,
                                  const Weight& weight) {
  std::vector<double> sums(table.columns());
  for (Index i = 0; i < table.rows(); ++i) {
    for (Index j = 0; j < table.columns(); ++j) sums[j] += weight(i) * table(i, j);
  }
  comm.reduce(Reduction::sum, sums);
  return sums;
}

PrincipalComponents project(const Communicator& comm, const Partition& partition,
                            Decomposition found) {
  Eigenpairs& pairs = found.pairs;
  const Index first_row = partition.mine().begin;
  fix_signs(comm, first_row, pairs.vectors);
  const std::vector<double> vector_means = weighted_sums(comm, pairs.vectors, [&](Index /*row*/) {
    return 1 / static_cast<double>(partition.size());
  });

  PrincipalComponents result{.eigenvalues = pairs.values, .scores = std::move(pairs.vectors)};
  Model& model = result.model;
  model.kind = Model::Kind::projection;
  model.coefficients = result.scores;
  std::vector<double> roots;
  for (const double eigenvalue : result.eigenvalues) {
    roots.push_back(std::sqrt(eigenvalue));
    result.explained_variance_ratio.push_back(eigenvalue / found.variance);
    model.outputs.push_back({fmt::format("PC{}", roots.size())});
  }
  for (Index i = 0; i < result.scores.rows(); ++i) {
    for (Index j = 0; j < result.scores.columns(); ++j) {
      model.coefficients(i, j) = (result.scores(i, j) - vector_means[j]) / roots[j];
      result.scores(i, j) *= roots[j];
    }
  }
  model.intercept =
      weighted_sums(comm, model.coefficients, [&](Index row) { return -found.means[row]; });
  result.status = found.status;
  return result;
}

}  // namespace

void check_component_options(const ComponentOptions& options) {
  if (options.solver != "auto" && options.solver != "direct" && options.solver != "iterative") {
    refuse("there is no solver {} for pca; use auto, direct or iterative", quote(options.solver));
  }
  check_iteration_options(options.tolerance, options.max_iterations);
  if (options.count.value_or(1) < 1) refuse("--components must be at least 1, or all");
}

Index component_count(const ComponentOptions& options, Index n) {
  return options.all ? n : std::min(options.count.value_or(kDefaultComponents), n);
}

PrincipalComponents find_components(Job& job, const Grid& grid, const FeatureSpace& space,
                                    const ComponentOptions& options) {
  const auto phase = job.phase(Phase::solve);
  const Partition& partition = space.training().partition;
  const Index n = partition.size();
  const Index count = component_count(options, n);
  const SolverChoice solver = choose_pca_solver(footprint_of(job, grid, space, n, count),
                                                options.solver, count, job.spare_bytes());
  if (!solver.indexable) require_eigensolver_indexable(grid.shape, grid.block, n, count);
  job.require_memory(
      solver.bytes,
      fmt::format("finding {} of {}", counted(count, "component"), counted(n, "sample")),
      solver.name == "direct" ? "use more nodes, or --solver iterative"
                              : "use more nodes, or fewer components");

  // Centring rounds every entry, and that alone gives eigenvalues up to about this size.
  const std::vector<double>& selves = space.training().diagonal;
  const double noise = 16 * std::numeric_limits<double>::epsilon() *
                       job.comm().sum(std::reduce(selves.begin(), selves.end()));
  Decomposition found = solver.name == "direct"
                            ? decompose_directly(job, grid, space, count, noise)
                            : decompose_iteratively(job, grid, space, options, noise);
  Eigenpairs& pairs = found.pairs;
  const Index kept = std::ranges::count_if(
      pairs.values, [&](double value) { return value > std::max(1e-12 * pairs.values[0], noise); });
  if (kept == 0) {
    refuse("{} sees no difference among the {}, so there are no components; try another kernel",
           space.kernel().text, counted(n, "sample"));
  }
  if (!options.all && kept < options.count.value_or(0)) {
    job.warn(fmt::format("{} were asked for, but the data varies in only {}",
                         counted(*options.count, "component"), kept));
  }
  pairs.values.resize(kept);
  pairs.vectors = pairs.vectors.pick_columns(indices({0, kept}));
  PrincipalComponents result = project(job.comm(), partition, std::move(found));
  result.solver = solver;
  return result;
}

}  // namespace gramtile
