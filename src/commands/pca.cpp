#include "learn/pca.hpp"

#include <fmt/format.h>

#include "commands/steps/settings.hpp"
#include "commands/steps/setup.hpp"
#include "core/text.hpp"
#include "data/stored_targets.hpp"
#include "data/targets.hpp"
#include "learn/stored_model.hpp"

namespace gramtile {
namespace {

void write_components(ResultFile& file, const PrincipalComponents& found, const Targets& targets) {
  const Axis component{"component", found.scores.columns()};
  file.edit([&](Hdf5File& hdf5) {
    hdf5.write("/eigenvalues", {component}, found.eigenvalues);
    hdf5.write("/explained_variance_ratio", {component}, found.explained_variance_ratio);
    write_targets(hdf5, targets);
  });
  file.write_shares(
      {{"/scores", {{"sample", found.scores.rows()}, component}, found.scores.values()}});
}

void describe_components(SummaryBuilder& summary, const Path& path,
                         const PrincipalComponents& found) {
  const auto passes = static_cast<Index>(found.status.passes);
  std::string solver = found.solver.name;
  if (passes > 0) {
    solver += fmt::format(", in {} to a residual of {:.1g}", counted(passes, "pass", "passes"),
                          found.status.residual);
    summary.set("iterations", passes);
    summary.set("residual", found.status.residual);
  }
  if (!found.solver.reason.empty()) {
    solver += "; chosen because " + found.solver.reason;
    summary.set("solver_reason", found.solver.reason);
  }
  summary.line("solver", solver);
  const std::vector<double>& ratios = found.explained_variance_ratio;
  const double explained = std::reduce(ratios.begin(), ratios.end());
  summary.line("result", fmt::format("{}: {} with {:.1f}% of the variance ({:.1f}% in the first)",
                                     path.string(), counted(std::ssize(ratios), "component"),
                                     100 * explained, 100 * ratios[0]));
  summary.set("solver", found.solver.name);
  summary.set<Index>("components", std::ssize(ratios));
  summary.set("explained_variance_ratio", explained);
}

}  // namespace

Summary pca(const Session& session, const PcaOptions& options) {
  return carry_out(session, options.run, [&](Run& run) {
    check_component_options(options.components);
    Inputs inputs(run, options.data, std::nullopt, options.kernel);
    ResultFile file = inputs.output(options.output, "pca", settings_of(options));

    const auto [data, targets, against] = inputs.read();
    file.reserve(model_bytes(run.comm(), data, component_count(options.components, data.size())));
    const FeatureSpace space = run.feature_space(inputs.kernel(), data);
    const PrincipalComponents found = find_components(
        run.job(), run.grid(data.size(), kEigensolverBlock), space, options.components);
    {
      const auto phase = run.job().phase(Phase::write);
      write_components(file, found, targets);
      write_model(file, found.model, space, data, inputs.training().schema().settings);
    }
    run.summary().set("n", data.size());
    describe_components(run.summary(), file.path(), found);
    return run.finish(file, options.output, space.kernel().text,
                      fingerprint(run.comm(), data.samples));
  });
}

}  // namespace gramtile
