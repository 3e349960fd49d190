#include "gram/feature_space.hpp"

#include "core/errors.hpp"
#include "gram/median.hpp"

namespace gramtile {
namespace {

using NumberingFor = std::function<Buffer<Index>(const std::string&, std::span<const Key>)>;

void map_bases(const Communicator& comm, const Kernel& kernel, const Samples& samples,
               const NumberingFor& number, FeatureSet& features) {
  const auto* const counting = std::get_if<Kernel::Counting>(&kernel.definition);
  if (counting != nullptr && !features.contains(kernel.text)) {
    features[kernel.text] =
        count_features(comm, *counting, samples,
                       [&](std::span<const Key> keys) { return number(kernel.text, keys); });
  }
  for (const Kernel& operand : kernel.operands) map_bases(comm, operand, samples, number, features);
}

MappedSamples map_samples(Job& job, const Kernel& kernel, const Samples& samples,
                          const NumberingFor& number) {
  const auto phase = job.phase(Phase::features);
  MappedSamples mapped{.partition = samples.partition};
  map_bases(job.comm(), kernel, samples, number, mapped.features);
  return mapped;
}

/// No entry is larger than the diagonal, so this rules out overflow in every tile.
void require_in_range(const Kernel& kernel, std::span<const double> diagonal) {
  for (const double self : diagonal) {
    if (self == 0 || (self >= 1e-290 && self <= 1e290)) continue;
    refuse(
        "{} reaches {:g}, which is too {} for double precision; change its numbers, scale the "
        "data, or "
        "normalize its parts",
        kernel.text, self, self < 1 ? "small" : "large");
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
    const Buffer<double>& own = features.at(kernel.text).diagonal;
    diagonal.assign(own.begin(), own.end());
  }
  require_in_range(kernel, diagonal);
  return diagonal;
}

FeatureSpace::FeatureSpace(Job& job, Kernel kernel, const Samples& training)
    : kernel_(std::move(kernel)) {
  const auto step = job.step("features");
  training_ = map_samples(job, kernel_, training, [&](const std::string& base, auto keys) {
    return vocabularies_[base].learn(job.comm(), keys);
  });
  {
    const auto phase = job.phase(Phase::features);
    kernel_ = parse_kernel(kernel_.text,
                           [&](const Kernel& part) { return median_distance(job, *this, part); });
  }
  add_diagonal(job, training_);
  // An entry is held as it is sent, as it arrives, and twice more while it is indexed.
  constexpr double kBytesForEachEntry = 4 * sizeof(FeatureCount);
  for (const auto& [base, features] : training_.features) {
    const auto entries = job.comm().sum<Index>(std::ssize(features.rows.values));
    panel_bytes_ += kBytesForEachEntry * static_cast<double>(entries);
  }
}

MappedSamples FeatureSpace::map(Job& job, const Samples& samples) const {
  MappedSamples mapped =
      map_samples(job, kernel_, samples, [&](const std::string& base, auto keys) {
        return vocabularies_.at(base).look_up(job.comm(), keys);
      });
  add_diagonal(job, mapped);
  return mapped;
}

void FeatureSpace::add_diagonal(Job& job, MappedSamples& mapped) const {
  const auto phase = job.phase(Phase::features);
  job.comm().together([&] { mapped.diagonal = kernel_diagonal(kernel_, mapped.features); });
}

}  // namespace gramtile
