#include "commands/planning/trial.hpp"

#include "commands/steps/setup.hpp"
#include "commands/steps/training.hpp"
#include "commands/validation/options.hpp"
#include "core/machine.hpp"
#include "kernels/candidates.hpp"
#include "learn/learners.hpp"
#include "learn/pca.hpp"

namespace gramtile {
namespace {

class Trial {
 public:
  Trial(Run& run, std::optional<Index> count) : run_(run), count_(count) {}

  Workload operator()(const GramOptions& options) {
    if (!options.against) return on_samples(options.data, options.kernel, nullptr);
    Inputs inputs(run_, options.data, options.against, options.kernel);
    const Dataset left = run_.read(inputs.rows());
    const Dataset right = run_.read(inputs.training(), "against");
    return {calibrate(run_, run_.feature_space(inputs.kernel(), right), right, idle_),
            count_.value_or(left.size())};
  }

  Workload operator()(const FitOptions& options) {
    check_learner_options(options.learner);
    return on_samples(options.data, options.kernel, &options.learner);
  }
  Workload operator()(const PcaOptions& options) {
    check_component_options(options.components);
    return on_samples(options.data, options.kernel, nullptr);
  }
  /// The last kernel of a list is usually the dearest.
  Workload operator()(const CvOptions& options) {
    check_validation_options(options.validation);
    const std::vector<KernelCandidate> listed = kernel_candidates(options.kernel.value_or(""));
    Workload work = on_samples(
        options.data, options.kernel ? std::optional(listed.back().expression) : std::nullopt,
        &options.learner);
    work.kernels = std::ssize(listed);
    return work;
  }
  Workload operator()(const PredictOptions& options) {
    Job& job = run_.job();
    StoredModel stored = run_.read_model(options.model);
    DataSource source(job, prediction_request(stored, options));
    const Dataset training{std::move(stored.training)};
    const FeatureSpace space(job, stored.kernel, training.samples, nullptr, stored.fitted);
    Workload work{calibrate(run_, space, training, idle_)};
    work.training.outputs = std::ssize(stored.model.outputs);
    const Stopwatch watch;
    while (const std::optional<Dataset> batch = source.next(job)) {
      work.rows += space.map(job, batch->samples).size();
      if (count_) break;
    }
    work.row_seconds =
        job.comm().max(watch.seconds()) * job.comm().size() / static_cast<double>(work.rows);
    work.rows = count_.value_or(work.rows);
    return work;
  }

 private:
  Workload on_samples(const DataOptions& options, const std::optional<std::string>& expression,
                      const LearnerOptions* learner) {
    Inputs inputs(run_, options, std::nullopt, expression);
    DataSource& source = inputs.training();
    const auto [data, targets] =
        learner != nullptr ? read_labelled(run_, source) : std::pair(run_.read(source), Targets());
    const Index outputs =
        learner != nullptr ? describe_problem(run_, targets, *learner).wanted.columns() : 1;
    Calibration found = calibrate(run_, run_.feature_space(inputs.kernel(), data), data, idle_);
    found.outputs = outputs;
    const Index n = count_.value_or(data.size());
    return {found.scaled_to(n), n};
  }

  Run& run_;
  std::optional<Index> count_;
  double idle_ = static_cast<double>(resident_bytes());
};

}  // namespace

Workload try_out(Run& run, const PlanOptions& options) {
  return std::visit(Trial(run, options.count), options.job);
}

}  // namespace gramtile
