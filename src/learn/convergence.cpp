#include "learn/convergence.hpp"

#include <cmath>

#include "core/errors.hpp"
#include "core/text.hpp"

namespace gramtile {
namespace {

void require_passes_left(const Iteration::Status& status, double passes, const Goal& goal) {
  if (status.finished || passes < static_cast<double>(goal.max_passes)) return;
  fail(
      "{} did not converge in {}: its residual is {:.2g}, and the tolerance {:g}; {}, or raise "
      "--max-iterations or --tolerance",
      goal.solver, counted(goal.max_passes, "iteration"), status.residual, goal.tolerance,
      goal.remedy);
}

}  // namespace

void converge(Iteration& iteration, const Goal& goal) {
  const double before = iteration.status.passes;
  while (!iteration.status.finished) {
    iteration.step();
    require_passes_left(iteration.status, iteration.status.passes - before, goal);
  }
}

double converge(Job& job, const std::string& name, Iteration& iteration, const Goal& goal) {
  Checkpoint& checkpoint = job.checkpoint();
  Iteration::Status& status = iteration.status;
  double resumed = 0;
  if (const Buffer<double> saved = checkpoint.find<double>(name); !saved.empty()) {
    iteration.restore(std::span(saved).first(saved.size() - 1));
    resumed = status.passes = saved.back();
  }
  auto step = job.step(goal.solver);
  while (!status.finished) {
    iteration.step();
    require_passes_left(status, status.passes, goal);
    step.reach(std::log(status.residual) / std::log(goal.tolerance));
    step.set_detail(fmt::format("pass {:.0f}, residual {:.1e}", status.passes, status.residual));
    if (status.finished) break;
    checkpoint.offer([&] {
      Buffer<double> state = iteration.state();
      state.push_back(status.passes);
      checkpoint.put(name, state);
    });
  }
  return resumed;
}

}  // namespace gramtile
