#include "commands/steps/settings.hpp"
#include "commands/steps/setup.hpp"
#include "commands/steps/training.hpp"
#include "learn/stored_model.hpp"
#include "learn/train.hpp"

namespace gramtile {

Summary fit(const Session& session, const FitOptions& options) {
  return carry_out(session, options.run, [&](Run& run) {
    check_learner_options(options.learner);
    Inputs inputs(run, options.data, std::nullopt, options.kernel);
    ResultFile file = inputs.output(options.output, "model", settings_of(options));

    const auto [data, targets] = read_labelled(run, inputs.training());
    const Problem problem = describe_problem(run, targets, options.learner);
    file.reserve(model_bytes(run.comm(), data, problem.wanted.columns()));
    const FeatureSpace space = run.feature_space(inputs.kernel(), data);
    const Fit found =
        train(run.job(), run.grid(data.size(), kCholeskyBlock), space, problem, options.learner);
    const std::vector<Index> all = indices({0, data.size()});
    describe_fit(run.summary(), problem, all, options.learner, found);
    {
      const auto phase = run.job().phase(Phase::write);
      write_model(file,
                  model_of(problem, options.learner, found, all, data.samples.partition.mine()),
                  space, data, inputs.training().schema().settings);
    }
    run.summary().set("n", data.size());
    run.summary().line("result", file.path().string());
    return run.finish(file, options.output, space.kernel().text,
                      fingerprint(run.comm(), data.samples));
  });
}

}  // namespace gramtile
