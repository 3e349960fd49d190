#include "commands/steps/layout.hpp"

#include "core/errors.hpp"
#include "core/text.hpp"

namespace gramtile {

Index block_size(GridShape shape, Index n, Index largest, std::optional<Index> asked) {
  // Each rank needs several blocks in each direction, or a triangle leaves some of them idle.
  constexpr Index kBlocksEach = 8;
  constexpr Index kSmallest = 32;
  const Index even = n / (kBlocksEach * std::max(shape.rows, shape.columns));
  const Index usual = std::clamp(even / kSmallest * kSmallest, kSmallest, largest);
  return std::min(asked.value_or(usual), std::max(n, usual));
}

GridShape parse_shape(const std::string& text, int ranks) {
  const std::string lower = lower_case(text);
  const std::vector<std::string_view> sides = split(lower, 'x');
  const Index rows = parse_integer(sides[0]).value_or(0);
  const Index columns = sides.size() == 2 ? parse_integer(sides[1]).value_or(0) : 0;
  const GridShape usual = GridShape::squarest(ranks);
  if (rows < 1 || columns < 1 || ranks % rows != 0 || ranks / rows != columns) {
    refuse("--grid {} does not arrange {}; give PxQ with that product, such as {}x{}", quote(text),
           counted(ranks, "rank"), usual.rows, usual.columns);
  }
  return {narrow<int>(rows), narrow<int>(columns)};
}

}  // namespace gramtile
