#pragma once

#include <functional>

#include "core/key.hpp"
#include "kernels/arguments.hpp"
#include "kernels/kernel.hpp"

namespace gramtile {

/// How `graph_hopper` and `convolution` compare two vertices: their `node` and `gamma`.
struct VertexKernel {
  enum class Kind { gaussian, linear, label };

  explicit VertexKernel(Arguments& arguments);

  /// The last two kinds are dot products. Calls visit(key, value) for each coordinate of a vertex.
  void for_each_coordinate(const Graph& graph, Index vertex,
                           const std::function<void(const Key&, double)>& visit) const;

  [[nodiscard]] bool uses_attributes() const { return kind != Kind::label; }

  Kind kind = Kind::gaussian;
  double gamma = 1;
};

/// `Points` for the Gaussian vertex kernel, and `Features` for the others.
template <class Points, class Features>
Kernel::Definition with_vertex_kernel(const VertexKernel& node) {
  if (node.kind != VertexKernel::Kind::gaussian)
    return Kernel::Counting{std::make_shared<Features>(node)};
  return Kernel::Pairwise(std::make_shared<Points>(node.gamma));
}

}  // namespace gramtile
