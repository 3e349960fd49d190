#include "learn/validation/folds.hpp"

#include <map>

#include "core/hash.hpp"
#include "gram/key_table.hpp"

namespace gramtile {

Grouping::Grouping(const Problem& problem, std::uint64_t random_seed)
    : groups(indices({0, problem.size()})), seed(random_seed) {
  std::vector<Key> keys(problem.size());
  for (Index i = 0; i < problem.size(); ++i) {
    for (Index target = 0; target < problem.targets.count(); ++target)
      keys[i] = hash_words(keys[i].low, keys[i].high, problem.stratum(i, target));
  }
  strata = number_alike(keys);
}

Index Grouping::group_count(std::span<const Index> rows) const {
  std::vector<Index> present = pick(groups, rows);
  std::ranges::sort(present);
  return std::unique(present.begin(), present.end()) - present.begin();
}

// The largest group first, each to the part that is furthest behind in the group's strata. For
// single samples that is dealing each stratum in turn.
std::vector<Index> Grouping::deal(std::span<const Index> rows, std::span<const double> shares,
                                  Index stream) const {
  std::vector<Index> sizes(groups.size());
  std::vector<double> totals(std::ranges::max(strata) + 1);
  for (const Index i : rows) {
    ++sizes[groups[i]];
    totals[strata[i]] += 1;
  }
  using Place = std::tuple<Index, Index, std::uint64_t, Index, Index>;
  std::vector<Place> order;
  for (Index k = 0; k < std::ssize(rows); ++k) {
    const Index group = groups[rows[k]];
    order.emplace_back(-sizes[group], sizes[group] == 1 ? strata[rows[k]] : 0,
                       hash_words(seed, stream, group).low, group, k);
  }
  std::ranges::sort(order);

  Table held(std::ssize(totals), std::ssize(shares));
  std::vector<double> loads(shares.size());
  std::vector<Index> parts(rows.size());
  for (auto next = order.begin(); next != order.end();) {
    const std::span members(next, sizes[std::get<3>(*next)]);
    next += std::ssize(members);
    std::map<Index, double> counts;
    for (const Place& member : members) counts[strata[rows[std::get<4>(member)]]] += 1;
    const auto lead = [&](Index part) {
      double sum = 0;
      for (const auto& [stratum, count] : counts)
        sum += (2 * held(stratum, part) + count) * count / (totals[stratum] * totals[stratum]);
      return std::pair(sum / shares[part], (loads[part] + 0.5) / shares[part]);
    };
    const Index part = std::ranges::min(indices({0, std::ssize(shares)}), {}, lead);
    for (const auto& [stratum, count] : counts) held(stratum, part) += count;
    loads[part] += static_cast<double>(members.size());
    for (const Place& member : members) parts[std::get<4>(member)] = part;
  }
  return parts;
}

Split Folds::split(Index number) const {
  const Index past = number - outer_count();
  const Index outer_number = past < 0 ? number : past / inner_count;
  const Index inner = past < 0 ? -1 : past % inner_count;
  Split result{outer_number / count, outer_number % count, inner >= 0};
  const std::vector<Index>& folds = assignments[result.repeat];
  for (Index i = 0; i < std::ssize(folds); ++i)
    (folds[i] == result.fold ? result.held : result.train).push_back(i);
  if (!result.is_inner) return result;

  const std::vector<Index> rows = std::exchange(result.train, {});
  const std::vector<Index> parts = grouping.deal(rows, inner_count, -2 - outer_number);
  result.held.clear();
  for (std::size_t k = 0; k < rows.size(); ++k)
    (parts[k] == inner ? result.held : result.train).push_back(rows[k]);
  return result;
}

}  // namespace gramtile
