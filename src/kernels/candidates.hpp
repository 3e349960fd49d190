#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace gramtile {

struct KernelCandidate {
  std::string expression;
  /// Such as `h=5`, for each number in it that is the least or the greatest of its list.
  std::vector<std::string> at_edge;
};

/// Every combination of the lists in an expression, such as `h=1..5` and `sigma=[1,2,4]`. The last
/// list varies fastest.
std::vector<KernelCandidate> kernel_candidates(std::string_view expression);

/// Whether a better value may lie beyond the list that this one is in.
bool is_at_edge(double value, const std::vector<double>& list);

}  // namespace gramtile
