#include "learn/footprint.hpp"

#include <fmt/format.h>

#include "core/text.hpp"
#include "core/threads.hpp"
#include "gram/assemble.hpp"
#include "gram/feature_matrix.hpp"
#include "gram/tile_operator.hpp"
#include "learn/learners.hpp"
#include "linalg/block_krylov.hpp"
#include "linalg/eigensolver.hpp"

namespace gramtile {
namespace {

double vector_bytes(const Footprint& footprint, Index count) {
  return static_cast<double>(sizeof(double) * footprint.n * count);
}

/// ScaLAPACK's panels, and what BLAS packs them into.
double factorising_bytes(const Footprint& footprint, Index element_bytes) {
  const Index panels =
      ceil_div(footprint.n, footprint.shape.rows) + ceil_div(footprint.n, footprint.shape.columns);
  return static_cast<double>(element_bytes * panels * footprint.block);
}

SolverChoice ridge_solver(const Footprint& footprint, const std::string& name, double spare) {
  const auto& [shape, block, n] = std::tie(footprint.shape, footprint.block, footprint.n);
  const Index outputs = footprint.outputs;
  const double vectors = vector_bytes(footprint, 8 * (outputs + 1));
  const auto passes = [&](double room) {
    return vectors + footprint.pass_bytes(outputs, footprint.prefers_features(outputs, room));
  };
  if (name == "eigen") {
    return {name, eigensolver_bytes(shape, block, n, n) + footprint.matrix_bytes() + vectors,
            eigensolver_is_indexable(shape, block, n, n)};
  }
  // The preconditioner has a copy of the heaviest features.
  if (name == "iterative")
    return {name, passes(spare) +
                      (footprint.prefers_features(outputs, spare) ? footprint.sparse_bytes : 0)};
  const Index size = name == "mixed" ? sizeof(float) : sizeof(double);
  const double factor = footprint.matrix_bytes(size) + factorising_bytes(footprint, size);
  const double beside = name == "mixed"
                            ? std::max(vectors, passes(spare - factor) - footprint.matrix_bytes(0))
                            : vectors;
  return {name, factor + beside, is_indexable(shape, block, n)};
}

std::string why_not(const SolverChoice& choice, double spare) {
  if (!choice.indexable) return choice.name + " would pass ScaLAPACK's 32-bit indices";
  if (choice.bytes <= spare) return {};
  return fmt::format("{} needs {} a rank, and {} is spare", choice.name, format_bytes(choice.bytes),
                     format_bytes(std::max(spare, 0.0)));
}

}  // namespace

double Footprint::matrix_bytes(Index element_bytes) const {
  return static_cast<double>(element_bytes) * local_elements(shape, block, n) +
         assembly_bytes(shape, panel_bytes);
}

double Footprint::pass_bytes(Index vectors, bool through_features) const {
  if (!through_features)
    return assembly_bytes(shape, panel_bytes) + tile_pass_bytes(n, vectors, threads);
  return sparse_bytes + sparse_vector_bytes * static_cast<double>(vectors) +
         vector_bytes(*this, 3 * vectors) / ranks();
}

bool Footprint::prefers_features(Index vectors, double spare) const {
  return has_sparse_form &&
         pass_bytes(vectors, true) <= std::max(spare, pass_bytes(vectors, false));
}

Footprint footprint_of(Job& job, const Grid& grid, const FeatureSpace& space, Index n,
                       Index outputs) {
  const Communicator& comm = job.comm();
  const auto [bytes, for_each_vector] = feature_matrix_bytes(comm, space);
  return {.shape = grid.shape,
          .block = grid.block,
          .threads = static_cast<int>(comm.max<Index>(thread_count())),
          .n = n,
          .outputs = outputs,
          .panel_bytes = space.panel_bytes(),
          .has_sparse_form = has_sparse_form(comm, space),
          .sparse_bytes = comm.max(bytes),
          .sparse_vector_bytes = comm.max(for_each_vector)};
}

SolverChoice choose_learner_solver(const Footprint& footprint, const LearnerOptions& options,
                                   double spare) {
  if (!is_ridge(options)) {
    return {margin_learner(options.name)->solver,
            footprint.matrix_bytes() + vector_bytes(footprint, 20 * footprint.outputs)};
  }
  if (options.solver != "auto") return ridge_solver(footprint, options.solver, spare);
  SolverChoice choice = ridge_solver(footprint, direct_ridge_solver(options), spare);
  const bool singular = choice.name == "eigen";
  choice.reason = singular ? "alpha is 0" : "the matrix fits in memory";
  for (const char* next : {"mixed", "iterative"}) {
    const std::string obstacle = why_not(choice, spare);
    if (singular || obstacle.empty()) break;
    choice = ridge_solver(footprint, next, spare);
    choice.reason = obstacle;
  }
  return choice;
}

SolverChoice choose_pca_solver(const Footprint& footprint, const std::string& asked, Index count,
                               double spare) {
  const auto& [shape, block, n] = std::tie(footprint.shape, footprint.block, footprint.n);
  SolverChoice direct{"direct",
                      eigensolver_bytes(shape, block, n, count) + footprint.matrix_bytes(0),
                      eigensolver_is_indexable(shape, block, n, count)};
  const Index width = std::min(BlockKrylov::block_width(count), n);
  const double basis = BlockKrylov::bytes(n, count, footprint.ranks());
  SolverChoice iterative{
      "iterative",
      basis + footprint.pass_bytes(width, footprint.prefers_features(width, spare - basis))};
  if (asked != "auto") return asked == "direct" ? direct : iterative;

  constexpr Index kSmallOrder = 5000;
  direct.reason = n <= kSmallOrder ? "the matrix is small" : "many components are wanted";
  iterative.reason = n > kSmallOrder && count <= n / 20
                         ? "few components of a large matrix are wanted"
                         : why_not(direct, spare);
  return iterative.reason.empty() ||
                 (direct.indexable && direct.bytes < iterative.bytes && iterative.bytes > spare)
             ? direct
             : iterative;
}

int choose_team_size(Footprint footprint, std::span<const LearnerOptions> regularisers, Index tasks,
                     double spare) {
  const int ranks = footprint.ranks();
  for (int size = 1; size < ranks; ++size) {
    if (ranks % size != 0 || ranks / size > tasks) continue;
    footprint.shape = GridShape::squarest(size);
    if (is_indexable(footprint.shape, footprint.block, footprint.n) &&
        validation_bytes(footprint, regularisers) <= kUsableShare * spare)
      return size;
  }
  return ranks;
}

double validation_bytes(const Footprint& footprint, std::span<const LearnerOptions> regularisers) {
  const LearnerOptions& options = *std::ranges::min_element(
      regularisers, {}, [](const auto& one) { return regulariser(one, 1); });
  if (!is_ridge(options)) return choose_learner_solver(footprint, options, 0).bytes;

  // The inverse, and the part of it that belongs to the samples that are held out.
  constexpr double kMatrices = 1.2;
  return footprint.matrix_bytes() +
         kMatrices * (ridge_solver(footprint, direct_ridge_solver(options), 0).bytes -
                      footprint.matrix_bytes(0));
}

}  // namespace gramtile
