#include "learn/prediction/explanation.hpp"

#include "core/errors.hpp"
#include "core/threads.hpp"
#include "kernels/sinks.hpp"
#include "linalg/dense.hpp"
#include "parallel/fetch.hpp"

namespace gramtile {
namespace {

bool is_explainable(const Kernel& kernel) {
  if (const auto* counting = std::get_if<Kernel::Counting>(&kernel.definition))
    return counting->features->counts_vertices();
  const auto* const combination = std::get_if<Kernel::Combination>(&kernel.definition);
  if (combination != nullptr && *combination == Kernel::Combination::product) {
    return std::ranges::count_if(kernel.operands, uses_samples) == 1 &&
           std::ranges::any_of(kernel.operands, is_explainable);
  }
  return (combination != nullptr || kernel.name == "normalize" || kernel.name == "tanimoto") &&
         std::ranges::all_of(kernel.operands, is_explainable);
}

Ragged<FeatureCount> postings_of(const Ragged<FeatureCount>& rows, Index features) {
  std::vector<Index> next(features);
  for (const FeatureCount& entry : rows.values) ++next[entry.feature];
  Ragged<FeatureCount> postings{next = offsets_of(next), Buffer<FeatureCount>(rows.values.size())};
  for (Index i = 0; i < rows.size(); ++i) {
    for (const auto& [feature, count] : rows[i]) postings.values[next[feature]++] = {i, count};
  }
  return postings;
}

}  // namespace

/// On every rank, by the text of each part of the expression.
struct Explainer::NewSamples {
  std::map<std::string, Buffer<double>> selves;
  std::map<std::string, Ragged<Index>> colours;  ///< Each vertex's feature, round after round.
};

void require_explainable(const Kernel& kernel) {
  if (is_explainable(kernel)) return;
  refuse(
      "--explain cannot share {} out among vertices; it needs vertex_histogram, wl, wl_oa, their "
      "weighted sums, or normalize or tanimoto of those",
      kernel.text);
}

/// Works out the expression from its leaves up, and then hands weights from its root down.
class Explainer::OneSample {
 public:
  OneSample(const Explainer& explainer, const NewSamples& samples, Index row, const Tile& shares)
      : explainer_(explainer), samples_(samples), row_(row), shares_(shares) {}

  void share_out(const Kernel& kernel, std::vector<double> weights) const {
    if (const auto* counting = std::get_if<Kernel::Counting>(&kernel.definition)) {
      return share_colours(kernel, *counting, weights);
    }
    for (const Kernel& operand : kernel.operands) {
      if (!uses_samples(operand)) combine(Kernel::Combination::product, weights, values(operand));
    }
    if (std::holds_alternative<Kernel::Transformed>(kernel.definition)) {
      const std::vector<double> inner = values(kernel.operands[0]);
      const std::vector<double> outer = transformed(kernel, inner);
      for (std::size_t i = 0; i < weights.size(); ++i)
        weights[i] *= inner[i] > 0 ? outer[i] / inner[i] : 0;
    }
    for (const Kernel& operand : kernel.operands) {
      if (uses_samples(operand)) share_out(operand, weights);
    }
  }

 private:
  /// How many of the sample's vertices have each colour that the training set knows.
  [[nodiscard]] std::map<Index, double> colour_counts(const Kernel& kernel) const {
    std::map<Index, double> counts;
    for (const Index colour : samples_.colours.at(kernel.text)[row_]) {
      if (colour >= 0) counts[colour] += 1;
    }
    return counts;
  }

  /// Calls visit(colour, training sample, the colour's term in their kernel value).
  template <class Visit>
  void for_each_term(const Kernel& kernel, const Kernel::Counting& counting,
                     const Visit& visit) const {
    for (const auto& [colour, count] : colour_counts(kernel)) {
      for (const auto& [i, other] : explainer_.parts_.at(kernel.text).postings[colour]) {
        visit(colour, i,
              (counting.overlap == Overlap::product ? count * other : std::min(count, other)) /
                  counting.divisor);
      }
    }
  }

  [[nodiscard]] std::vector<double> transformed(const Kernel& kernel,
                                                std::vector<double> inner) const {
    const Transform& transform = *std::get<Kernel::Transformed>(kernel.definition);
    const std::string& operand = kernel.operands[0].text;
    std::vector<double> terms = explainer_.parts_.at(operand).selves;
    for (double& term : terms) term = transform.term(term);
    transform.apply(inner, transform.term(samples_.selves.at(operand)[row_]), terms.data());
    return inner;
  }

  [[nodiscard]] std::vector<double> values(const Kernel& kernel) const {
    if (!uses_samples(kernel)) return explainer_.parts_.at(kernel.text).selves;
    if (const auto* counting = std::get_if<Kernel::Counting>(&kernel.definition)) {
      std::vector<double> sums(explainer_.coefficients_.rows());
      for_each_term(kernel, *counting,
                    [&](Index /*colour*/, Index i, double term) { sums[i] += term; });
      return sums;
    }
    std::vector<double> result = values(kernel.operands[0]);
    const auto* const combination = std::get_if<Kernel::Combination>(&kernel.definition);
    if (combination == nullptr) return transformed(kernel, std::move(result));
    for (const Kernel& operand : std::span(kernel.operands).subspan(1))
      combine(*combination, result, values(operand));
    return result;
  }

  void share_colours(const Kernel& kernel, const Kernel::Counting& counting,
                     std::span<const double> weights) const {
    std::map<Index, std::vector<double>> sums;
    Index last = -1;
    double* sum = nullptr;
    const std::map<Index, double> counts = colour_counts(kernel);
    for_each_term(kernel, counting, [&](Index colour, Index i, double term) {
      if (std::exchange(last, colour) != colour)
        sum = sums.try_emplace(colour, shares_.columns).first->second.data();
      for (Index j = 0; j < shares_.columns; ++j)
        sum[j] += weights[i] * term * explainer_.coefficients_(i, j);
    });
    Index place = 0;
    for (const Index colour : samples_.colours.at(kernel.text)[row_]) {
      const std::span<double> share = shares_.row(place++ % shares_.rows);
      const auto found = sums.find(colour);
      for (Index j = 0; j < shares_.columns && found != sums.end(); ++j)
        share[j] += found->second[j] / counts.at(colour);
    }
  }

  const Explainer& explainer_;
  const NewSamples& samples_;
  Index row_;
  Tile shares_;
};

Explainer::Explainer(const FeatureSpace& space, const Table& coefficients)
    : space_(space), coefficients_(coefficients) {
  add_parts(space.kernel());
}

void Explainer::add_parts(const Kernel& kernel) {
  const FeatureSet& features = space_.training().features;
  Part& part = parts_[kernel.text] = {&kernel, kernel_diagonal(kernel, features)};
  if (kernel.base() != nullptr)
    part.postings = postings_of(features.at(kernel.text).rows, space_.feature_count(kernel.text));
  for (const Kernel& operand : kernel.operands) add_parts(operand);
}

Ragged<double> Explainer::explain(Job& job, const Samples& samples, const MappedSamples& mapped,
                                  std::span<const Index> rows) const {
  const auto phase = job.phase(Phase::solve);
  const Communicator& comm = job.comm();
  const Fetch fetch(comm, samples.partition, rows);
  NewSamples all;
  for (const auto& [text, part] : parts_) {
    all.selves[text] = fetch.fixed(kernel_diagonal(*part.kernel, mapped.features));
    const auto* const counting = std::get_if<Kernel::Counting>(&part.kernel->definition);
    if (counting == nullptr) continue;
    Ragged<Key> keys;
    for (Index i = 0; i < samples.local_size(); ++i) {
      if (std::ranges::binary_search(rows, samples.partition.mine().begin + i)) {
        visit_features(*counting->features, samples[i],
                       [&](const Key& key, double /*one*/) { keys.values.push_back(key); });
      }
      keys.end_row();
    }
    all.colours[text] =
        fetch.ragged(Ragged<Index>{keys.offsets, space_.look_up(comm, text, keys.values)});
  }

  const Index outputs = coefficients_.columns();
  Buffer<Index> sizes = fetch.fixed(sizes_of(samples.graphs.labels.offsets));
  for (Index& size : sizes) size *= outputs;
  Ragged<double> shares{offsets_of(sizes), {}};
  shares.values.assign(shares.offsets.back(), 0);
  comm.together([&] {
    parallel_for(shares.size(), [&](Index row, int /*thread*/) {
      OneSample(*this, all, row, {shares[row].data(), sizes[row] / outputs, outputs, outputs})
          .share_out(space_.kernel(), std::vector<double>(coefficients_.rows(), 1));
    });
  });
  comm.reduce(Reduction::sum, shares.values);
  return shares;
}

}  // namespace gramtile
