#include <fmt/format.h>
#include <gtest/gtest.h>

#include <fstream>

#include "core/random.hpp"
#include "data/source.hpp"
#include "data/tu_writer.hpp"
#include "support/graphs.hpp"
#include "support/ranks.hpp"

namespace gramtile {
namespace {

/// Writes rows with a mixture of line ends, blank lines and blanks.
void write_untidily(const Path& path, const std::vector<std::string>& rows, Random random) {
  constexpr std::array kEnds{"\n", "\r\n", "\r", " \n\n", "\r\n\r\n"};
  std::ofstream file(path, std::ios::binary);
  if (random.chance(0.5)) file << "\xEF\xBB\xBF";
  for (const std::string& row : rows) {
    file << row;
    if (&row != &rows.back() || random.chance(0.5)) file << kEnds[random.below(kEnds.size())];
  }
}

/// With the graphs' vertices interleaved, and edges in either direction, twice, or as loops.
void write_shuffled_tu(const Path& folder, const std::vector<TestGraph>& graphs,
                       std::uint64_t seed) {
  std::vector<std::string> indicator;
  std::vector<std::string> labels;
  std::vector<std::vector<Index>> numbers(graphs.size());
  for (std::size_t v = 0; v < 12; ++v) {
    for (std::size_t g = graphs.size(); g-- > 0;) {
      if (v >= graphs[g].labels.size()) continue;
      indicator.push_back(std::to_string(g + 1));
      labels.push_back(fmt::format("{}{}", graphs[g].labels[v], v % 2 == 0 ? "" : ".0"));
      numbers[g].push_back(std::ssize(indicator));
    }
  }
  Random random(seed, -1);
  constexpr std::array kSeparators{", ", ",", " ", "\t", ";"};
  std::vector<std::string> edges;
  std::vector<std::string> edge_labels;
  for (std::size_t g = 0; g < graphs.size(); ++g) {
    const auto add = [&](Vertex from, Vertex to, Label label) {
      edges.push_back(
          fmt::format("{}{}{}", numbers[g][from], kSeparators[random.below(5)], numbers[g][to]));
      edge_labels.push_back(std::to_string(label));
    };
    for (const auto& [ends, label] : graphs[g].edges) {
      if (random.chance(0.3)) add(ends.first, ends.second, label + random.below(2));
      add(ends.second, ends.first, label);
      if (random.chance(0.1)) add(ends.first, ends.first, 7);
    }
  }
  create_directory(folder);
  write_untidily(folder / "T_graph_indicator.txt", indicator, Random(seed, 1));
  write_untidily(folder / "T_node_labels.txt", labels, Random(seed, 2));
  write_untidily(folder / "T_A.txt", edges, Random(seed, 3));
  write_untidily(folder / "T_edge_labels.txt", edge_labels, Random(seed, 4));
  write_untidily(folder / "T_graph_labels.txt", std::vector<std::string>(graphs.size(), "1"),
                 Random(seed, 5));
}

void expect_same_graphs(const Communicator& comm, const Graphs& a, const Graphs& b) {
  EXPECT_EQ(comm.concatenate(a.labels), comm.concatenate(b.labels));
  EXPECT_EQ(comm.concatenate(a.edges), comm.concatenate(b.edges));
  EXPECT_EQ(comm.concatenate(a.attributes), comm.concatenate(b.attributes));
}

}  // namespace

TEST(DistributedTu, UntidyFilesGiveTheGraphsThatWereMeant) {
  for_each_rank_count([](Job& job) {
    const Communicator& comm = job.comm();
    for (const Index count : {1, 2, 4, 5, 13, 60}) {
      SCOPED_TRACE(count);
      const std::vector<TestGraph> graphs = random_graphs(count, count);
      const TemporaryFolder folder(comm);
      comm.on_root([&] { write_shuffled_tu(folder / "T", graphs, count); });
      const Dataset read = DataSource(job, {{.path = folder / "T"}}).read(job);
      const Dataset meant = share_of(comm, graphs);
      expect_same_graphs(comm, read.samples.graphs, meant.samples.graphs);
      EXPECT_EQ(fingerprint(comm, read.samples), fingerprint(comm, meant.samples));
    }
  });
}

TEST(DistributedTu, WhatIsWrittenReadsBackAndIsSharedOut) {
  for_each_rank_count([](Job& job) {
    const Communicator& comm = job.comm();
    Dataset data = share_of(comm, random_graphs(90, 2));
    Graphs& graphs = data.samples.graphs;
    data.samples.contents.attribute_count = 2;
    graphs.attributes = {};
    Random random(1, comm.rank());
    for (Index i = 0; i < graphs.labels.size(); ++i) {
      for (Index k = 0; k < 2 * std::ssize(graphs.labels[i]); ++k)
        graphs.attributes.values.push_back(random.uniform());
      graphs.attributes.end_row();
    }
    const TemporaryFolder folder(comm);
    write_tu(comm, data, folder / "", "T");
    const Dataset read = DataSource(job, {{.path = folder / ""}}).read(job);
    expect_same_graphs(comm, read.samples.graphs, graphs);
    const Index held = std::ssize(read.samples.graphs.labels.values);
    EXPECT_LE(held, comm.sum(held) / comm.size() + 24);
  });
}

}  // namespace gramtile
