#include "data/samples.hpp"

#include <fmt/format.h>

#include <set>

#include "core/hash.hpp"

namespace gramtile {
namespace {

std::vector<Label> union_over_ranks(const Communicator& comm, std::set<Label> labels) {
  for (const Label label : comm.concatenate(std::vector(labels.begin(), labels.end()))) {
    labels.insert(label);
  }
  return {labels.begin(), labels.end()};
}

}  // namespace

std::string part_name(Part part) {
  if (part == Part::graph) return "graphs";
  if (part == Part::matrix) return "precomputed kernel values";
  return part == Part::vector ? "vectors" : "strings";
}

void Fingerprint::add(const Communicator& comm, const Samples& samples) {
  Key mine;
  for (Index i = 0; i < samples.local_size(); ++i) {
    Key chained = hash_words(count_ + samples.partition.mine().begin + i);
    zip_samples(samples, samples, [&](const auto& rows, const auto& /*same*/) {
      const Key part = hash_values(rows[i]);
      chained = hash_words(chained.low, chained.high, part.low, part.high);
    });
    mine += chained;
  }
  for (const Key& share : comm.all_gather(mine)) sum_ += share;
  count_ += samples.size();
}

std::string Fingerprint::text() const { return fmt::format("{:016x}{:016x}", sum_.high, sum_.low); }

std::string fingerprint(const Communicator& comm, const Samples& samples) {
  Fingerprint whole;
  whole.add(comm, samples);
  return whole.text();
}

std::vector<Label> distinct_vertex_labels(const Communicator& comm, const Samples& samples) {
  const Buffer<Label>& labels = samples.graphs.labels.values;
  return union_over_ranks(comm, {labels.begin(), labels.end()});
}

std::vector<Label> distinct_edge_labels(const Communicator& comm, const Samples& samples) {
  std::set<Label> labels;
  for (const Edge& edge : samples.graphs.edges.values) labels.insert(edge.label);
  return union_over_ranks(comm, std::move(labels));
}

}  // namespace gramtile
