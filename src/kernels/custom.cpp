// Fits the public form of a kernel to the registry's.
#include "gramtile/kernels/custom.hpp"

#include <cmath>

#include "core/hash.hpp"
#include "core/text.hpp"
#include "kernels/registry.hpp"
#include "kernels/sinks.hpp"

namespace gramtile {
namespace {

template <class Base, class Function>
class Adapter : public Base {
 public:
  Adapter(const CustomKernel& kernel, Function function, Arguments& arguments)
      : name_(kernel.name), input_(kernel.input), function_(std::move(function)) {
    for (const auto& parameter : kernel.parameters)
      values_.push_back(arguments.number(parameter.first));
    if (input_ == CustomKernel::Input::graph_with_attributes) arguments.required_attributes();
  }

  [[nodiscard]] Part part() const final {
    if (input_ == CustomKernel::Input::vector) return Part::vector;
    return input_ == CustomKernel::Input::string ? Part::string : Part::graph;
  }
  [[nodiscard]] bool uses_attributes() const final {
    return input_ == CustomKernel::Input::graph_with_attributes;
  }

 protected:
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const Function& function() const { return function_; }
  [[nodiscard]] ParameterValues values() const { return values_; }

 private:
  std::string name_;
  CustomKernel::Input input_;
  Function function_;
  std::vector<double> values_;
};

class HashedCounts final : public FeatureCounts {
 public:
  explicit HashedCounts(FeatureBatch& batch) : batch_(batch) {}

 private:
  void take(std::span<const std::int64_t> feature, double count) override {
    batch_.add(hash_values(feature), count);
  }

  FeatureBatch& batch_;
};

class CustomFeatures final : public Adapter<FeatureMap, FeatureFunction> {
 public:
  using Adapter::Adapter;

  void count(const Sample& sample, FeatureSink& sink) const override {
    FeatureBatch batch(sink);
    HashedCounts counts(batch);
    function()(sample, values(), counts);
    batch.flush();
  }
  [[nodiscard]] bool whole_counts() const override { return false; }
};

class CustomPairs final : public Adapter<PairwiseKernel, PairFunction> {
 public:
  using Adapter::Adapter;

  void prepare(const Sample& sample, Buffer<std::byte>& bytes) const override {
    pack(bytes, sample.graph.labels);
    pack(bytes, sample.graph.edges);
    pack(bytes, sample.graph.attributes);
    pack(bytes, sample.vector);
    pack(bytes, sample.string);
  }

  [[nodiscard]] double value(Packed x, Packed y) const override {
    const double found = function()(sample_in(x), sample_in(y), values());
    if (!std::isfinite(found))
      throw UnfitSample(fmt::format("{} gave the value {}", name(), found));
    return found;
  }

  [[nodiscard]] double cost(Packed x) const override { return static_cast<double>(x.size()) / 8; }

 private:
  static Sample sample_in(Packed bytes) {
    Sample sample{{unpack<Label>(bytes), unpack<Edge>(bytes), unpack<double>(bytes)},
                  unpack<Coordinate>(bytes)};
    const std::span<const char> text = unpack<char>(bytes);
    sample.string = {text.data(), text.size()};
    return sample;
  }
};

void add_custom(const CustomKernel& kernel, std::function<Kernel::Definition(Arguments&)> make) {
  KernelEntry entry{
      .name = kernel.name, .description = kernel.description, .make = std::move(make)};
  for (const auto& [name, value] : kernel.parameters) {
    entry.parameters.push_back({name, fmt::format("{}", value)});
  }
  register_kernel(std::move(entry));
}

}  // namespace

void add_feature_kernel(const CustomKernel& kernel, FeatureFunction features) {
  add_custom(kernel, [kernel, features = std::move(features)](Arguments& arguments) {
    return Kernel::Counting{std::make_shared<CustomFeatures>(kernel, features, arguments)};
  });
}

void add_pairwise_kernel(const CustomKernel& kernel, PairFunction value) {
  add_custom(kernel, [kernel, value = std::move(value)](Arguments& arguments) {
    return Kernel::Pairwise(std::make_shared<CustomPairs>(kernel, value, arguments));
  });
}

}  // namespace gramtile
