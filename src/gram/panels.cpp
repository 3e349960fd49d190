#include "gram/panels.hpp"

#include "gram/sources.hpp"
#include "parallel/fetch.hpp"

namespace gramtile {
namespace {

FeatureSet fetch_features(const Communicator& comm, const MappedSamples& samples,
                          std::span<const Index> wanted) {
  const Fetch fetch(comm, samples.partition, wanted);
  FeatureSet fetched;
  for (const auto& [base, features] : samples.features) {
    fetched[base] = {fetch.ragged(features.rows), fetch.fixed(features.diagonal),
                     features.whole_counts};
  }
  return fetched;
}

}  // namespace

ColumnPanel::ColumnPanel(Job& job, const FeatureSpace& space, std::span<const Index> columns,
                         const Kernel& kernel)
    : kernel_(kernel) {
  const auto phase = job.phase(Phase::tiles);
  diagonals_ = fetch_features(job.comm(), space.training(), columns);
  job.comm().together([&] {
    for (auto& [base, features] : diagonals_) {
      indexes_[base] = std::make_shared<ColumnIndex>(features, space.feature_count(base));
      features.rows = {};
    }
  });
}

std::unique_ptr<TileSource> ColumnPanel::tiles(Job& job, const MappedSamples& samples,
                                               std::span<const Index> rows) const {
  const auto phase = job.phase(Phase::tiles);
  return source_for(kernel_,
                    std::make_shared<FeatureSet>(fetch_features(job.comm(), samples, rows)));
}

std::unique_ptr<TileSource> ColumnPanel::source_for(
    const Kernel& kernel, const std::shared_ptr<const FeatureSet>& rows) const {
  if (const auto* constant = std::get_if<Kernel::Constant>(&kernel.definition)) {
    return constant_source(constant->value);
  }
  if (const auto* counting = std::get_if<Kernel::Counting>(&kernel.definition)) {
    return counting_source({rows, &rows->at(kernel.text)}, indexes_.at(kernel.text),
                           counting->overlap);
  }
  if (const auto* transform = std::get_if<Kernel::Transformed>(&kernel.definition)) {
    const Kernel& inner = kernel.operands[0];
    return transformed_source(*transform, source_for(inner, rows), kernel_diagonal(inner, *rows),
                              kernel_diagonal(inner, diagonals_));
  }
  std::vector<std::unique_ptr<TileSource>> operands;
  for (const Kernel& operand : kernel.operands) operands.push_back(source_for(operand, rows));
  return combined_source(std::get<Kernel::Combination>(kernel.definition), std::move(operands));
}

}  // namespace gramtile
