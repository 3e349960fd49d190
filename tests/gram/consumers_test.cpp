#include <gtest/gtest.h>

#include "core/simd.hpp"
#include "core/threads.hpp"
#include "gram/assemble.hpp"
#include "gram/multiply.hpp"
#include "gram/stream.hpp"
#include "support/ranks.hpp"
#include "support/reference.hpp"

namespace gramtile {
namespace {

Matrix streamed(Job& job, const Grid& grid, const std::string& kernel,
                const std::vector<TestGraph>& rows, const std::vector<TestGraph>& columns) {
  const FeatureSpace space(job, parse_kernel(kernel), share_of(grid.comm, columns).samples);
  const MappedSamples mapped = space.map(job, share_of(grid.comm, rows).samples);
  const TemporaryFolder folder(grid.comm);
  ResultFile file(grid.comm, {folder / "K.h5"}, "gram");
  stream_matrix(job, grid, space, space.kernel(), mapped, file, Element::float64);
  file.commit();
  return to_matrix({std::ssize(rows), std::ssize(columns),
                    Hdf5File(file.path(), Hdf5File::Mode::read).read<double>("/K")});
}

std::vector<std::pair<std::string, Matrix>> counting_references(
    const std::vector<TestGraph>& graphs) {
  return {{"vertex_histogram", reference_wl(graphs, 0)},
          {"edge_histogram", reference_edge_histogram(graphs)},
          {"wl(h=3)", reference_wl(graphs, 3)},
          {"wl(h=2, edge_labels=false)", reference_wl(graphs, 2, false)},
          {"wl_oa(h=2)", reference_wl(graphs, 2, true, true)}};
}

}  // namespace

TEST(DistributedStream, CountingKernelsGiveTheReferencesBits) {
  for (const auto& [n, block] : {std::pair{1, 4}, {2, 1}, {5, 8}, {23, 4}, {150, 40}}) {
    const std::vector<TestGraph> graphs = random_graphs(n, n);
    const auto references = counting_references(graphs);
    for_each_grid(block, [&](Job& job, const Grid& grid) {
      for (const auto& [kernel, expected] : references) {
        EXPECT_EQ(difference(streamed(job, grid, kernel, graphs, graphs), expected), 0)
            << kernel << ", n = " << graphs.size();
      }
    });
  }
}

TEST(DistributedStream, NewRowsEqualTheirBlockOfTheJointMatrix) {
  std::vector<TestGraph> graphs = random_graphs(31, 7);
  graphs[0].labels.assign(graphs[0].labels.size(), 99);  // a label that training never saw
  const Matrix joint = reference_tanimoto(reference_wl(graphs, 2, true, true));
  for_each_grid(3, [&](Job& job, const Grid& grid) {
    for (const Index rows : {1, 11, 30}) {
      const Matrix found =
          streamed(job, grid, "tanimoto(wl_oa(h=2))", {graphs.begin(), graphs.begin() + rows},
                   {graphs.begin() + rows, graphs.end()});
      EXPECT_EQ(difference(found, joint.topRightCorner(rows, 31 - rows)), 0);
    }
  });
}

TEST(Expressions, AreSymmetricDefiniteAndTheSameOnEveryInstructionSet) {
  const std::string kernel =
      "0.3 * normalize(wl(h=2)) + edge_histogram * tanimoto(wl_oa(h=1) + 2) + 1";
  for_each_grid(16, [&](Job& job, const Grid& grid) {
    for (const std::uint64_t seed : {1, 2, 3}) {
      std::vector<TestGraph> graphs = random_graphs(45, seed);
      const Matrix shifted = reference_wl(graphs, 1, true, true).array() + 2;
      const Matrix expected =
          0.3 * reference_normalize(reference_wl(graphs, 2)).array() +
          reference_edge_histogram(graphs).array() * reference_tanimoto(shifted).array() + 1;
      const Matrix found = streamed(job, grid, kernel, graphs, graphs);
      EXPECT_LT(difference(found, expected), 1e-12);
      EXPECT_EQ(difference(found, found.transpose()), 0);
      EXPECT_GT(reference_eigenpairs(found).values.minCoeff(), -1e-10);

      for (TestGraph& graph : graphs) graph = renumbered(graph, seed);
      for (const std::string& name : instruction_sets()) {
        use_instruction_set(name);
        EXPECT_EQ(difference(streamed(job, grid, kernel, graphs, graphs), found), 0) << name;
      }
      use_instruction_set(instruction_sets().front());
    }
  });
}

TEST(DistributedStream, ARepeatedPartHasItsValueInEachPlaceOnAnyThreads) {
  const std::vector<TestGraph> graphs = random_graphs(150, 9);
  const Eigen::ArrayXXd wl = reference_wl(graphs, 1);
  const Matrix expected = wl * reference_normalize(wl).array() + wl + wl * wl;
  const int usual_threads = thread_count();
  for_each_grid(70, [&](Job& job, const Grid& grid) {
    for (const int threads : {1, 3}) {
      set_thread_count(threads);
      const std::string kernel = "wl(h=1) * normalize(wl(h=1)) + wl(h=1) + wl(h=1) * wl(h=1)";
      EXPECT_LT(difference(streamed(job, grid, kernel, graphs, graphs), expected), 1e-9);
    }
  });
  set_thread_count(usual_threads);
}

TEST(DistributedAssemble, FillsTheLowerTriangleOfAnyListOfSamples) {
  const std::vector<TestGraph> graphs = random_graphs(120, 4);
  const Matrix expected = reference_wl(graphs, 2);
  for_each_grid(7, [&](Job& job, const Grid& grid) {
    const FeatureSpace space(job, parse_kernel("wl(h=2)"), share_of(grid.comm, graphs).samples);
    for (const std::vector<Index>& samples :
         {std::vector<Index>{}, {5}, {90, 2, 2, 47}, indices({0, 120})}) {
      Index right = 0;
      assemble_lower(job, grid, space, samples).for_each_lower([&](double value, Index i, Index j) {
        right += value == expected(samples[i], samples[j]) ? 1 : 0;
      });
      EXPECT_EQ(grid.comm.sum(right), std::ssize(samples) * (std::ssize(samples) + 1) / 2);
    }
  });
}

TEST(DistributedMultiply, EqualsTheProductWithTheStoredMatrix) {
  for (const Index n : {1, 75}) {
    const std::vector<TestGraph> graphs = random_graphs(n, 5);
    const Matrix coefficients = random_matrix(n, 3, 6);
    const Matrix expected = reference_wl(graphs, 1) * coefficients;
    for_each_grid(8, [&](Job& job, const Grid& grid) {
      const FeatureSpace space(job, parse_kernel("wl(h=1)"), share_of(grid.comm, graphs).samples);
      const Multiplier multiplier(
          job, grid, space,
          to_table(coefficients).pick_rows(indices(space.training().partition.mine())));
      EXPECT_LT(
          difference(to_matrix(multiplier.apply(job, space.training(), indices({0, n}))), expected),
          1e-11);
    });
  }
}

TEST(Tiles, PanelsWiderThanATileAreCoveredWhole) {
  const std::vector<TestGraph> kinds = random_graphs(7, 8);
  const Matrix among_kinds = reference_normalize(reference_wl(kinds, 1));
  const Index n = TileSource::kTileColumns + 300;
  std::vector<TestGraph> graphs;
  Matrix expected(7, n);
  for (Index j = 0; j < n; ++j) {
    graphs.push_back(kinds[j % 7]);
    expected.col(j) = among_kinds.col(j % 7);
  }
  for_each_grid(256, [&](Job& job, const Grid& grid) {
    EXPECT_LT(difference(streamed(job, grid, "normalize(wl(h=1))", kinds, graphs), expected),
              1e-15);
    const FeatureSpace space(job, parse_kernel("normalize(wl(h=1))"),
                             share_of(grid.comm, graphs).samples);
    const Table sums =
        Multiplier(job, grid, space, Table(n, 1, 1)).apply(job, space.training(), indices({0, 7}));
    EXPECT_LT(difference(to_matrix(sums), expected.rowwise().sum()), 1e-7);
  });
}

}  // namespace gramtile
