#include "kernels/pairwise/vertex_kernel.hpp"

#include "core/hash.hpp"

namespace gramtile {

VertexKernel::VertexKernel(Arguments& arguments) {
  const bool has_gamma = !arguments.is_auto("gamma");
  arguments.settle("node", [&](TrainingSet& training) {
    return has_gamma || training.contents().attribute_count > 0 ? "gaussian" : "label";
  });
  if (!arguments.is_auto("node")) {
    kind = static_cast<Kind>(arguments.choice("node", {"gaussian", "linear", "label"}));
  }
  const Index dimension = kind == Kind::label ? 0 : arguments.required_attributes();
  if (kind != Kind::gaussian) {
    arguments.leave_out("gamma", "it needs node=gaussian");
    return;
  }
  arguments.settle(
      "gamma", [&](TrainingSet&) { return fmt::format("{}", 1 / static_cast<double>(dimension)); });
  if (!arguments.is_auto("gamma")) gamma = arguments.positive("gamma");
}

void VertexKernel::for_each_coordinate(const Graph& graph, Index vertex,
                                       const std::function<void(const Key&, double)>& visit) const {
  if (kind == Kind::label) return visit(hash_words(graph.labels[vertex]), 1);
  const std::span<const double> attributes = graph.attributes_of(vertex);
  for (std::size_t k = 0; k < attributes.size(); ++k) {
    if (attributes[k] != 0) visit(hash_words(k), attributes[k]);
  }
}

}  // namespace gramtile
