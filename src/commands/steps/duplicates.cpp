#include "commands/steps/duplicates.hpp"

#include <cmath>

#include "core/text.hpp"
#include "core/threads.hpp"
#include "gram/key_table.hpp"
#include "kernels/colours.hpp"

namespace gramtile {
namespace {

/// Those of two or more, in the order of their first samples.
std::vector<std::vector<Index>> equal_groups(std::span<const Key> keys) {
  const std::vector<Index> numbers = number_alike(keys);
  std::vector<std::vector<Index>> groups(keys.size());
  for (Index i = 0; i < std::ssize(keys); ++i) groups[numbers[i]].push_back(i);
  std::erase_if(groups, [](const std::vector<Index>& group) { return group.size() < 2; });
  return groups;
}

bool disagrees(std::span<const Index> group, const Targets& targets) {
  for (Index j = 0; j < targets.count(); ++j) {
    std::set<double> values;
    for (const Index i : group) {
      if (!std::isnan(targets.values(i, j))) values.insert(targets.values(i, j));
    }
    if (values.size() > 1) return true;
  }
  return false;
}

}  // namespace

void describe_duplicates(Run& run, const Dataset& data, const Targets& targets) {
  constexpr Index kShown = 5;
  std::vector<Key> keys(data.samples.local_size());
  {
    const auto phase = run.job().phase(Phase::features);
    parallel_for(std::ssize(keys), [&](Index i, int /*thread*/) {
      keys[i] = stable_colouring(data.samples.graphs[i]);
    });
  }
  const std::vector<std::string> ids = all_ids(run.comm(), data);
  std::vector<std::vector<std::string>> all;
  std::vector<std::vector<std::string>> conflicting;
  Index graphs = 0;
  for (const std::vector<Index>& group : equal_groups(run.comm().concatenate(keys))) {
    graphs += std::ssize(group);
    all.push_back(pick(ids, group));
    if (disagrees(group, targets)) conflicting.push_back(all.back());
  }
  SummaryBuilder& summary = run.summary();
  summary.set("duplicate_groups", all);
  summary.set("conflicting_groups", conflicting);
  if (all.empty())
    return summary.line("duplicates", "none: colour refinement tells all graphs apart");
  summary.line(
      "duplicates",
      fmt::format("{} of {} in all that colour refinement cannot tell apart; targets differ in {}",
                  counted(std::ssize(all), "group"), counted(graphs, "graph"),
                  with_commas(std::ssize(conflicting))));
  const auto& shown = conflicting.empty() ? all : conflicting;
  for (const auto& group : slice(shown, Range{0, std::ssize(shown)}.window(0, kShown))) {
    summary.line(
        "", (conflicting.empty() ? "ids " : "targets differ among ids ") + abridged(group, 15));
  }
  if (std::ssize(all) > std::min(kShown, std::ssize(shown)))
    summary.line("", "--json lists all groups");
}

}  // namespace gramtile
