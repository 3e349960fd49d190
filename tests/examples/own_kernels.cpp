// The gramtile program with two more kernels.
#include <cmath>
#include <gramtile/cli/program.hpp>
#include <gramtile/kernels/custom.hpp>
#include <vector>

using gramtile::ParameterValues;
using gramtile::Sample;

int main(int argc, char** argv) {
  gramtile::add_feature_kernel(
      {"label_degree", "counts of vertices by label and degree"},
      [](const Sample& x, ParameterValues, gramtile::FeatureCounts& counts) {
        std::vector<std::int64_t> degrees(x.graph.labels.size());
        for (const gramtile::Edge& edge : x.graph.edges) {
          ++degrees[edge.from];
          ++degrees[edge.to];
        }
        for (std::size_t v = 0; v < degrees.size(); ++v)
          counts.add({x.graph.labels[v], degrees[v]});
      });

  gramtile::add_pairwise_kernel(
      {.name = "like_size", .description = "compares sizes", .parameters = {{"width", 10}}},
      [](const Sample& x, const Sample& y, ParameterValues parameters) {
        const auto difference = std::abs(x.graph.vertex_count() - y.graph.vertex_count());
        return std::exp(-static_cast<double>(difference) / parameters[0]);
      });

  return gramtile::run_program(argc, argv);
}
