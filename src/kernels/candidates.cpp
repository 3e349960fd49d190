#include "kernels/candidates.hpp"

#include "core/text.hpp"
#include "kernels/syntax.hpp"

namespace gramtile {
namespace {

constexpr Index kMostCandidates = 10000;

/// The values of the parameter that starts at `position`, which is left after them.
std::vector<std::string> parameter_values(std::string_view expression, std::size_t& position) {
  while (position < expression.size() && is_blank(expression[position])) ++position;
  const std::size_t start = position;
  const auto require = [&](bool holds, std::string_view cause) {
    if (!holds) refuse_expression(expression, static_cast<Index>(start), cause);
  };
  std::vector<std::string> items;
  if (expression.substr(start).starts_with('[')) {
    position = expression.find(']', start);
    require(position != std::string_view::npos, "this list has no ']'");
    for (const std::string_view item :
         split(expression.substr(start + 1, position++ - start - 1), ',')) {
      require(!trim(item).empty(), "this list has an empty value");
      items.emplace_back(trim(item));
    }
  } else {
    position = std::min(expression.find_first_of(",)", start), expression.size());
    items.emplace_back(expression.substr(start, position - start));
  }
  std::vector<std::string> values;
  for (const std::string& item : items) {
    const std::size_t dots = item.find("..");
    if (dots == std::string::npos) {
      values.push_back(item);
      continue;
    }
    const Index first = parse_integer(trim(item.substr(0, dots))).value_or(-1);
    const Index last = parse_integer(trim(item.substr(dots + 2))).value_or(-1);
    require(0 <= first && first <= last && last - first < kMostCandidates,
            "a range is two whole numbers in rising order, as in 1..5");
    for (Index step = 0; step <= last - first; ++step)
      values.push_back(std::to_string(first + step));
  }
  return values;
}

}  // namespace

bool is_at_edge(double value, const std::vector<double>& list) {
  const auto [least, greatest] = std::ranges::minmax(list);
  return least < greatest && value != 0 && (value == least || value == greatest);
}

std::vector<KernelCandidate> kernel_candidates(std::string_view expression) {
  std::vector<KernelCandidate> candidates(1);
  for (std::size_t position = 0;;) {
    const std::size_t equals = expression.find('=', position);
    const std::string_view before = expression.substr(position, equals - position);
    for (KernelCandidate& candidate : candidates) candidate.expression += before;
    if (equals == std::string_view::npos) return candidates;

    const std::string name(trim(before.substr(before.find_last_of("(,") + 1)));
    const std::vector<std::string> values = parameter_values(expression, position = equals + 1);
    if (std::ssize(candidates) * std::ssize(values) > kMostCandidates)
      refuse_expression(expression, static_cast<Index>(equals),
                        "the lists make more than 10,000 kernels");
    std::vector<double> numbers(values.size());
    std::ranges::transform(values, numbers.begin(), [](const std::string& value) {
      return parse_number(value).value_or(0);
    });
    for (const KernelCandidate& start : std::exchange(candidates, {})) {
      for (std::size_t k = 0; k < values.size(); ++k) {
        KernelCandidate& candidate = candidates.emplace_back(start);
        candidate.expression += "=" + values[k];
        if (is_at_edge(numbers[k], numbers)) candidate.at_edge.push_back(name + "=" + values[k]);
      }
    }
  }
}

}  // namespace gramtile
