#include "gram/feature_space.hpp"

#include <cmath>

#include "core/errors.hpp"
#include "core/text.hpp"
#include "data/stored_matrix.hpp"
#include "gram/embedding.hpp"
#include "gram/median.hpp"
#include "gram/moments.hpp"

namespace gramtile {

/// Answers the kernels' questions while the space is being made.
class FeatureSpace::Fitter final : public TrainingSet {
 public:
  Fitter(Job& job, FeatureSpace& space, const Samples& samples, const Texts* ids)
      : job_(job), space_(space), samples_(samples), ids_(ids) {}

  void map(const Kernel& kernel) {
    const auto learn = [&](const std::string& base, std::span<const Key> keys) {
      return space_.vocabularies_[base].learn(job_.comm(), keys);
    };
    map_samples(job_, kernel, samples_, learn, space_.training_);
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
  map_samples(job, kernel_, samples, number, mapped);
  mapped.diagonal = kernel_diagonal(kernel_, mapped.features);
  return mapped;
}

}  // namespace gramtile
