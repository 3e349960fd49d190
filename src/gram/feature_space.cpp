#include "gram/feature_space.hpp"

#include <cmath>

#include "core/errors.hpp"
#include "core/text.hpp"
#include "core/threads.hpp"
#include "data/stored_matrix.hpp"
#include "gram/embedding.hpp"
#include "gram/median.hpp"
#include "gram/moments.hpp"
#include "kernels/adjacency.hpp"

namespace gramtile {
namespace {

using NumberingFor = std::function<Buffer<Index>(const std::string&, std::span<const Key>)>;

/// Collective.
void warn_of_explosion(Job& job, const Kernel& kernel, const Samples& samples) {
  constexpr double kLongSeconds = 60;
  const std::string remedy = kernel.base()->cheaper_choice();
  if (remedy.empty()) return;
  double total = 0;
  double longest = 0;
  for (Index i = 0; i < samples.local_size(); ++i) {
    const double seconds = kernel.base()->rough_seconds(samples[i]);
    total += seconds;
    longest = std::max(longest, seconds);
  }
  const double seconds = job.comm().max(std::max(longest, total / thread_count()));
  if (seconds < kLongSeconds) return;
  job.warn(
      fmt::format("{} has so much to count in these graphs that it may take {} or more; "
                  "consider {}",
                  kernel.text, format_duration(seconds), remedy));
}

/// Adds the features of the base kernels that `mapped` lacks. Collective.
void map_bases(Job& job, const Kernel& kernel, const Samples& samples, const NumberingFor& number,
               MappedSamples& mapped) {
  for (const Kernel& operand : kernel.operands) map_bases(job, operand, samples, number, mapped);
  if (mapped.features.contains(kernel.text)) return;
  if (kernel.base() != nullptr) warn_of_explosion(job, kernel, samples);
  if (const auto* counting = std::get_if<Kernel::Counting>(&kernel.definition)) {
    mapped.features[kernel.text] = count_features(
        job, *counting, samples, [&](auto keys) { return number(kernel.text, keys); },
        mapped.unfit);
  } else if (const auto* pairwise = std::get_if<Kernel::Pairwise>(&kernel.definition)) {
    mapped.features[kernel.text] = prepare_samples(job, **pairwise, samples, mapped.unfit);
  } else if (std::holds_alternative<Kernel::Precomputed>(kernel.definition)) {
    mapped.features[kernel.text] = matrix_rows(samples);
  }
}

/// No entry is larger than the diagonal, so this rules out overflow in every tile.
void find_out_of_range(const Kernel& kernel, MappedSamples& mapped) {
  for (const Kernel& operand : kernel.operands) find_out_of_range(operand, mapped);
  Index i = 0;
  for (const double self : kernel_diagonal(kernel, mapped.features)) {
    const Index sample = i++;
    if (self == 0 || (self >= 1e-290 && self <= 1e290) || mapped.unfit.contains(sample)) continue;
    const std::string cause =
        self < 0 ? fmt::format("{} of it with itself is {:g}, and no kernel's is negative",
                               kernel.text, self)
                 : fmt::format(
                       "{} reaches {:g}, which is too {} for double precision; normalize "
                       "its parts, change its numbers, or scale the data",
                       kernel.text, self, self < 1 ? "small" : "large");
    // An inner part's fault comes first, since it causes the outer ones.
    mapped.unfit.emplace(sample, UnfitSample(cause, -static_cast<double>(kernel.text.size())));
  }
}

}  // namespace

std::vector<double> kernel_diagonal(const Kernel& kernel, const FeatureSet& features) {
  std::vector<double> diagonal;
  if (const auto* constant = std::get_if<Kernel::Constant>(&kernel.definition)) {
    diagonal.assign(features.begin()->second.diagonal.size(), constant->value);
  } else if (const auto* combination = std::get_if<Kernel::Combination>(&kernel.definition)) {
    diagonal = kernel_diagonal(kernel.operands[0], features);
    for (const Kernel& operand : std::span(kernel.operands).subspan(1)) {
      combine(*combination, diagonal, kernel_diagonal(operand, features));
    }
  } else if (const auto* transform = std::get_if<Kernel::Transformed>(&kernel.definition)) {
    diagonal = kernel_diagonal(kernel.operands[0], features);
    for (double& self : diagonal) {
      const double term = (*transform)->term(self);
      (*transform)->apply({&self, 1}, term, &term);
    }
  } else {
    const auto* const counting = std::get_if<Kernel::Counting>(&kernel.definition);
    for (const double self : features.at(kernel.text).diagonal) {
      diagonal.push_back(counting != nullptr ? self / counting->divisor : self);
    }
  }
  return diagonal;
}

std::vector<double> sample_costs(const Kernel& kernel, const FeatureSet& features) {
  std::vector<double> costs(features.begin()->second.diagonal.size());
  if (const auto* pairwise = std::get_if<Kernel::Pairwise>(&kernel.definition)) {
    const Ragged<std::byte>& prepared = features.at(kernel.text).prepared;
    for (Index i = 0; i < prepared.size(); ++i) {
      if (!prepared[i].empty()) costs[i] = (*pairwise)->cost(prepared[i]);
    }
  }
  for (const Kernel& operand : kernel.operands) {
    std::ranges::transform(costs, sample_costs(operand, features), costs.begin(),
                           [](double a, double b) { return std::sqrt(a * a + b * b); });
  }
  return costs;
}

void refuse_unfit(const Communicator& comm, const MappedSamples& samples, const Texts* ids) {
  const auto count = comm.sum<Index>(std::ssize(samples.unfit));
  if (count == 0) return;
  const auto worst = std::ranges::max_element(
      samples.unfit, {}, [](const auto& entry) { return entry.second.severity(); });
  const double severity = comm.max(samples.unfit.empty() ? -HUGE_VAL : worst->second.severity());
  comm.together([&] {
    if (samples.unfit.empty() || worst->second.severity() < severity) return;
    const std::string name =
        ids != nullptr ? quote(text_at(*ids, worst->first))
                       : std::to_string(samples.partition.mine().begin + worst->first + 1);
    refuse("sample {}{}: {}", name,
           count > 1 ? fmt::format(" (and {} more)", with_commas(count - 1)) : "",
           worst->second.what());
  });
}

/// Answers the kernels' questions while the space is being made.
class FeatureSpace::Fitter final : public TrainingSet {
 public:
  Fitter(Job& job, FeatureSpace& space, const Samples& samples, const Texts* ids)
      : job_(job), space_(space), samples_(samples), ids_(ids) {}

  void map(const Kernel& kernel) {
    const auto learn = [&](const std::string& base, std::span<const Key> keys) {
      return space_.vocabularies_[base].learn(job_.comm(), keys);
    };
    map_bases(job_, kernel, samples_, learn, space_.training_);
    find_out_of_range(kernel, space_.training_);
    refuse_unfit(job_.comm(), space_.training_, ids_);
  }

  [[nodiscard]] const Contents& contents() const override { return samples_.contents; }

  Index largest_degree() override {
    Index largest = 0;
    for (Index i = 0; i < samples_.local_size(); ++i) {
      for (const Index degree : degrees_of(samples_.graphs[i])) largest = std::max(largest, degree);
    }
    return job_.comm().max(largest);
  }

  double median_distance(const Kernel& kernel) override {
    if (!uses_samples(kernel)) return 1;
    map(kernel);
    return gramtile::median_distance(job_, space_, kernel);
  }

  Table attribute_moments() override {
    return once("attribute moments",
                [&] { return gramtile::attribute_moments(job_.comm(), samples_); });
  }

  Table embedding(const Kernel& base, Index dimensions, Index vocabulary) override {
    return once(fmt::format("embedding of {} features of {} in {} dimensions", vocabulary,
                            base.text, dimensions),
                [&] {
                  warn_of_explosion(job_, base, samples_);
                  return feature_embedding(job_, std::get<Kernel::Counting>(base.definition),
                                           samples_, dimensions, vocabulary);
                });
  }

 private:
  Table once(const std::string& name, const std::function<Table()>& compute) {
    if (!space_.fitted_.contains(name)) space_.fitted_[name] = compute();
    return space_.fitted_.at(name);
  }

  Job& job_;
  FeatureSpace& space_;
  const Samples& samples_;
  const Texts* ids_;
};

FeatureSpace::FeatureSpace(Job& job, const Kernel& kernel, const Samples& training,
                           const Texts* ids, FittedTables fitted)
    : fitted_(std::move(fitted)),
      attribute_count_(training.contents.attribute_count),
      training_{training.partition} {
  const auto step = job.step("features");
  const auto phase = job.phase(Phase::features);
  Fitter fitter(job, *this, training, ids);
  kernel_ = parse_kernel(kernel.text, &fitter);
  fitter.map(kernel_);
  training_.diagonal = kernel_diagonal(kernel_, training_.features);
  costly_ = job.comm().any(std::ranges::any_of(sample_costs(kernel_, training_.features),
                                               [](double cost) { return cost > 0; }));
  // An entry is held as it arrives, and nearly twice more while it is sent or indexed.
  constexpr std::size_t kBytesForEachEntry = 44;
  for (const auto& [base, features] : training_.features) {
    panel_bytes_ += job.comm().sum(static_cast<double>(
        kBytesForEachEntry * features.rows.values.size() + 3 * features.prepared.values.size()));
  }
}

MappedSamples FeatureSpace::map(Job& job, const Samples& samples) const {
  const auto phase = job.phase(Phase::features);
  const Contents& contents = samples.contents;
  if (uses_attributes(kernel_) && contents.attribute_count != attribute_count_ &&
      job.comm().any(!samples.graphs.labels.values.empty())) {
    refuse("the new graphs have {} for each vertex, but the training set has {}",
           counted(contents.attribute_count, "attribute"), attribute_count_);
  }
  if (contents.matrix && !contents.matrix->has_diagonal() && needs_diagonal(kernel_)) {
    refuse(
        "{} needs each new sample's own k(x,x), which another program's matrix lacks; transform "
        "the matrices first, and use -k precomputed",
        kernel_.text);
  }
  MappedSamples mapped{samples.partition};
  const auto number = [&](const std::string& base, std::span<const Key> keys) {
    return look_up(job.comm(), base, keys);
  };
  map_bases(job, kernel_, samples, number, mapped);
  find_out_of_range(kernel_, mapped);
  mapped.diagonal = kernel_diagonal(kernel_, mapped.features);
  return mapped;
}

}  // namespace gramtile
