#include "gram/mapped_samples.hpp"

#include <cmath>
#include "core/errors.hpp"
#include "core/text.hpp"
#include "core/threads.hpp"

namespace gramtile {
namespace {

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

void map_samples(Job& job, const Kernel& kernel, const Samples& samples, const NumberingFor& number,
                 MappedSamples& mapped) {
  map_bases(job, kernel, samples, number, mapped);
  find_out_of_range(kernel, mapped);
}

}  // namespace gramtile
