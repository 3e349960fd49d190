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
    Features& own = fetched[base] = {.diagonal = fetch.fixed(features.diagonal),
                                     .whole_counts = features.whole_counts,
                                     .form = features.form,
                                     .matrix = features.matrix};
    if (features.form == Features::Form::prepared) {
      own.prepared = fetch.ragged(features.prepared);
    } else {
      own.rows = fetch.ragged(features.rows);
    }
  }
  return fetched;
}

/// How often each part of an expression is needed. A repeat needs none of its own parts again.
void count_uses(const Kernel& kernel, std::map<std::string, int>& uses) {
  if (uses[kernel.text]++ > 0) return;
  for (const Kernel& operand : kernel.operands) count_uses(operand, uses);
}

}  // namespace

/// Makes the source of each part of an expression once.
class ColumnPanel::Builder {
 public:
  Builder(const ColumnPanel& panel, std::shared_ptr<const FeatureSet> rows)
      : panel_(panel), rows_(std::move(rows)) {
    count_uses(panel.kernel_, uses_);
  }

  TileSource source_for(const Kernel& kernel) {
    if (uses_.at(kernel.text) == 1 || !uses_samples(kernel)) return make(kernel);
    if (!repeated_.contains(kernel.text))
      repeated_.emplace(kernel.text, shared_source(make(kernel)));
    return repeated_.at(kernel.text);
  }

 private:
  TileSource make(const Kernel& kernel) {
    const std::shared_ptr<const FeatureSet>& columns = panel_.columns_;
    const auto part = [&](const std::shared_ptr<const FeatureSet>& all) {
      return std::shared_ptr<const Features>(all, &all->at(kernel.text));
    };
    if (const auto* constant = std::get_if<Kernel::Constant>(&kernel.definition)) {
      return constant_source(constant->value);
    }
    if (const auto* counting = std::get_if<Kernel::Counting>(&kernel.definition)) {
      return counting_source(*counting, part(rows_), panel_.indexes_.at(kernel.text));
    }
    if (const auto* pairwise = std::get_if<Kernel::Pairwise>(&kernel.definition)) {
      return pairwise_source(*pairwise, part(rows_), part(columns));
    }
    if (std::holds_alternative<Kernel::Precomputed>(kernel.definition)) {
      return stored_source(*part(rows_), *part(columns));
    }
    if (const auto* transform = std::get_if<Kernel::Transformed>(&kernel.definition)) {
      const Kernel& inner = kernel.operands[0];
      return transformed_source(*transform, source_for(inner), kernel_diagonal(inner, *rows_),
                                kernel_diagonal(inner, *columns));
    }
    std::vector<TileSource> operands;
    for (const Kernel& operand : kernel.operands) operands.push_back(source_for(operand));
    return combined_source(std::get<Kernel::Combination>(kernel.definition), std::move(operands));
  }

  const ColumnPanel& panel_;
  std::shared_ptr<const FeatureSet> rows_;
  std::map<std::string, int> uses_;
  std::map<std::string, TileSource> repeated_;
};

ColumnPanel::ColumnPanel(Job& job, const FeatureSpace& space, std::span<const Index> columns,
                         const Kernel& kernel)
    : kernel_(kernel) {
  const auto phase = job.phase(Phase::tiles);
  FeatureSet fetched = fetch_features(job.comm(), space.training(), columns);
  job.comm().together([&] {
    for (auto& [base, features] : fetched) {
      if (features.form != Features::Form::counts) continue;
      indexes_[base] = std::make_shared<ColumnIndex>(features, space.feature_count(base));
      features.rows = {};
    }
  });
  columns_ = std::make_shared<FeatureSet>(std::move(fetched));
}

TileSource ColumnPanel::tiles(Job& job, const MappedSamples& samples,
                              std::span<const Index> rows) const {
  const auto phase = job.phase(Phase::tiles);
  return Builder(*this, std::make_shared<FeatureSet>(fetch_features(job.comm(), samples, rows)))
      .source_for(kernel_);
}

}  // namespace gramtile
