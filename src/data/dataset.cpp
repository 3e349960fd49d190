#include "data/dataset.hpp"

#include "core/text.hpp"
#include "parallel/fetch.hpp"

namespace gramtile {
namespace {

template <class B, class Visit>
void zip_datasets(Dataset& a, B& b, const Visit& visit) {
  zip_samples(a.samples, b.samples, visit);
  visit(a.ids, b.ids);
  visit(a.problems, b.problems);
  for (std::size_t j = 0; j < b.targets.size(); ++j) visit(a.targets[j].cells, b.targets[j].cells);
  for (std::size_t j = 0; j < b.columns.size(); ++j) visit(a.columns[j].cells, b.columns[j].cells);
}

}  // namespace

void Dataset::fill_defaults(Index first_id) {
  const Range mine = samples.partition.mine();
  for (Index i = mine.begin + ids.size(); i < mine.end; ++i)
    ids.add_row(std::to_string(first_id + i));
  lines.resize(mine.size(), 0);
  records.resize(mine.size());
  std::iota(records.begin(), records.end(), first_id - 1 + mine.begin);
  zip_datasets(*this, *this, [&](auto& rows, const auto& /*same*/) {
    while (rows.size() < mine.size()) rows.end_row();
  });
}

void Dataset::append(const Dataset& other) {
  zip_datasets(*this, other, [](auto& rows, const auto& more) { rows.append(more); });
  lines.insert(lines.end(), other.lines.begin(), other.lines.end());
  records.insert(records.end(), other.records.begin(), other.records.end());
  labels.add(other.labels);
  cleanup.loops += other.cleanup.loops;
  cleanup.repeats += other.cleanup.repeats;
  cleanup.conflicts += other.cleanup.conflicts;
}

Dataset select(const Communicator& comm, Dataset data, std::span<const Index> positions) {
  const Partition partition = Partition::even(comm, std::ssize(positions));
  const Fetch fetch(comm, data.samples.partition, slice(positions, partition.mine()));
  zip_datasets(data, data, [&](auto& rows, const auto& /*same*/) { rows = fetch.ragged(rows); });
  data.lines = fetch.fixed(data.lines);
  data.records = fetch.fixed(data.records);
  data.samples.partition = partition;
  return data;
}

Buffer<Index> find_invalid(const Communicator& comm, const Dataset& batch, Skipped& invalid) {
  constexpr Index kProblemsShown = 5;
  std::vector<Index> positions;
  Texts ids;
  Texts problems;
  for (Index i = 0; i < batch.problems.size(); ++i) {
    if (batch.problems[i].empty()) continue;
    positions.push_back(batch.samples.partition.mine().begin + i);
    ids.add_row(batch.ids[i]);
    if (problems.size() < kProblemsShown) problems.add_row(batch.problems[i]);
  }
  std::ranges::move(to_strings(comm.concatenate(ids)), std::back_inserter(invalid.ids));
  for (std::string& problem : to_strings(comm.concatenate(problems))) {
    if (std::ssize(invalid.first_problems) < kProblemsShown)
      invalid.first_problems.push_back(std::move(problem));
  }
  return comm.concatenate(positions);
}

std::string Skipped::problem_lines() const {
  return "\n  " + join(first_problems, "\n  ") +
         (ids.size() > first_problems.size() ? "\n  ..." : "");
}

std::vector<std::string> all_ids(const Communicator& comm, const Dataset& data) {
  return to_strings(comm.concatenate(data.ids));
}

}  // namespace gramtile
