#include "data/source.hpp"

#include "core/errors.hpp"
#include "core/random.hpp"
#include "core/text.hpp"
#include "data/readers/tu.hpp"

namespace gramtile {
namespace {

void label_by_degree(Graphs& graphs) {
  for (Index i = 0; i < graphs.labels.size(); ++i) {
    const std::span<Label> degrees = graphs.labels[i];
    std::ranges::fill(degrees, 0);
    for (const Edge& edge : graphs.edges[i]) {
      ++degrees[edge.from];
      ++degrees[edge.to];
    }
  }
}

/// The `count` positions with the smallest draws, so that a smaller sample lies inside a larger.
std::vector<Index> draw_positions(Index size, Index count, std::uint64_t seed) {
  std::vector<Index> positions = indices({0, size});
  std::ranges::nth_element(positions, positions.begin() + count, {},
                           [&](Index i) { return std::pair(Random(seed, i).bits(), i); });
  positions.resize(count);
  std::ranges::sort(positions);
  return positions;
}

}  // namespace

DataSource::DataSource(const Communicator& comm, DataOptions options)
    : options_(std::move(options)) {
  if (options_.format.value_or("tu") != "tu") {
    refuse("there is no format {}; the formats are: tu", quote(*options_.format));
  }
  if (options_.head && options_.sample) refuse("give --head or --sample, not both");
  if (options_.head.value_or(1) < 1) refuse("--head must be at least 1");
  if (options_.sample.value_or(1) < 1) refuse("--sample must be at least 1");
  comm.together([&] { files_ = find_tu_files(options_.path); });
}

Dataset DataSource::read(Job& job, bool targets_required) const {
  const auto phase = job.phase(Phase::read);
  const auto step = job.step("reading");
  Dataset data = read_tu(job, files_, options_, targets_required);
  if (options_.reader.vertex_labels == "degree") label_by_degree(data.samples.graphs);

  const Index kept = options_.head.value_or(options_.sample.value_or(data.size()));
  if (kept >= data.size()) return data;
  data.notes.push_back(fmt::format("{} {} of {}", options_.head ? "the first" : "a random",
                                   with_commas(kept), with_commas(data.size())));
  return select(
      job.comm(), data,
      options_.head ? indices({0, kept}) : draw_positions(data.size(), kept, options_.seed));
}

}  // namespace gramtile
