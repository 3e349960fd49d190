// Kernel PCA (Schölkopf, Smola and Müller 1998): the eigenpairs (λ, v) of H·K·H, with H = I −
// 11ᵀ/n. The scores are v·√λ. A new sample's are (k − m)ᵀ·H·v/√λ, with m the means of K's columns,
// which makes the projection a model like any other.
#include "learn/pca.hpp"

#include <cmath>
#include <limits>

#include "core/errors.hpp"
#include "core/text.hpp"
#include "gram/assemble.hpp"
#include "linalg/eigensolver.hpp"

namespace gramtile {
namespace {

constexpr Index kDefaultComponents = 10;

struct Centring {
  std::vector<double> means;  ///< Of K's columns.
  double trace_before = 0;
  double trace_after = 0;
};

/// Turns the lower triangle of K into that of H·K·H. Collective.
Centring centre(DistributedMatrix& matrix) {
  const Communicator& comm = matrix.grid().comm;
  const auto n = static_cast<double>(matrix.rows().size);
  Centring centring{std::vector<double>(matrix.rows().size)};
  std::vector<double>& means = centring.means;
  matrix.for_each_lower([&](double value, Index row, Index column) {
    means[row] += value;
    (row == column ? centring.trace_before : means[column]) += value;
  });
  comm.reduce(Reduction::sum, means);
  for (double& mean : means) mean /= n;
  const double grand_mean = std::reduce(means.begin(), means.end()) / n;
  matrix.for_each_lower([&](double& value, Index row, Index column) {
    value = (value - means[row]) - (means[column] - grand_mean);
    if (row == column) centring.trace_after += value;
  });
  centring.trace_before = comm.sum(centring.trace_before);
  centring.trace_after = comm.sum(centring.trace_after);
  return centring;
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

PrincipalComponents project(const Communicator& comm, const Partition& partition, Eigenpairs pairs,
                            const Centring& centring) {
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
    result.explained_variance_ratio.push_back(eigenvalue / centring.trace_after);
    model.outputs.push_back({fmt::format("PC{}", roots.size())});
  }
  for (Index i = 0; i < result.scores.rows(); ++i) {
    for (Index j = 0; j < result.scores.columns(); ++j) {
      model.coefficients(i, j) = (result.scores(i, j) - vector_means[j]) / roots[j];
      result.scores(i, j) *= roots[j];
    }
  }
  model.intercept = weighted_sums(comm, model.coefficients,
                                  [&](Index row) { return -centring.means[first_row + row]; });
  return result;
}

}  // namespace

void check_component_options(const ComponentOptions& options) {
  if (options.solver != "auto" && options.solver != "direct") {
    refuse("there is no solver {} for pca; use auto or direct", quote(options.solver));
  }
  if (options.count.value_or(1) < 1) refuse("--components must be at least 1, or all");
}

PrincipalComponents find_components(Job& job, const Grid& grid, const FeatureSpace& space,
                                    const ComponentOptions& options) {
  const auto phase = job.phase(Phase::solve);
  const Partition& partition = space.training().partition;
  const Index n = partition.size();
  const Index count = options.all ? n : std::min(options.count.value_or(kDefaultComponents), n);
  require_indexable(grid.shape, grid.block, n);
  job.require_memory(
      eigensolver_bytes(grid, n, count) + assembly_bytes(grid, space),
      fmt::format("finding {} of {}", counted(count, "component"), counted(n, "sample")),
      "use more nodes, or fewer samples with --sample");

  DistributedMatrix matrix = assemble_lower(job, grid, space, indices({0, n}));
  const Centring centring = centre(matrix);
  // Centring rounds every entry, and that alone gives eigenvalues up to about this size.
  const double noise = 16 * std::numeric_limits<double>::epsilon() * centring.trace_before;
  const auto step = job.step("eigenvectors", eigensolver_seconds(grid, n, count));
  Eigenpairs pairs;
  if (centring.trace_after > noise) pairs = largest_eigenpairs(std::move(matrix), count, partition);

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
  return project(job.comm(), partition, std::move(pairs), centring);
}

}  // namespace gramtile
