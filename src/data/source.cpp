#include "data/source.hpp"

#include "core/errors.hpp"
#include "core/random.hpp"
#include "core/text.hpp"
#include "data/batch_joiner.hpp"
#include "data/parsing/formats.hpp"

namespace gramtile {
namespace {

constexpr Index kAll = std::numeric_limits<Index>::max();

void label_by_degree(Graphs& graphs) {
  for (Index i = 0; i < graphs.labels.size(); ++i)
    std::ranges::copy(degrees_of(graphs[i]), graphs.labels[i].begin());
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

void require_comparable(const std::string& name, const Contents& found, const Contents& needed) {
  for (const Part part : kParts) {
    if (!needed.has(part) || found.has(part)) continue;
    refuse("{} has no {}, which the kernel compares with those of the training set", name,
           part_name(part));
  }
  // Of another program's matrix only the number of columns is known, which both texts start with.
  const std::string& have = found.matrix_columns;
  const std::string& want = needed.matrix_columns;
  if (have != want && !have.starts_with(want + " ") && !want.starts_with(have + " ")) {
    refuse(
        "the columns of {} are not the training set under its kernel: it has {}, and the model "
        "needs {}; make it with `gram NEW --against TRAIN`",
        name, have, want);
  }
  if (!needed.vectors || found.dimension == needed.dimension) return;
  const auto kind = [](Index size) {
    return size == 0 ? std::string("sparse LIBSVM vectors")
                     : "vectors of " + counted(size, "number");
  };
  refuse("{} has {}, but the training set has {}", name, kind(found.dimension),
         kind(needed.dimension));
}

}  // namespace

DataSource::DataSource(Job& job, ReadRequest request) : request_(std::move(request)) {
  const auto phase = job.phase(Phase::read);
  const DataOptions& options = request_.options;
  if (options.head && options.sample) refuse("give --head or --sample, not both");
  if (options.head.value_or(1) < 1) refuse("--head must be at least 1");
  if (options.sample.value_or(1) < 1) refuse("--sample must be at least 1");
  std::tie(format_, reader_) = open_reader(job, request_);
  if (request_.needed) require_comparable(options.path, schema().contents, *request_.needed);

  const auto want = [&](const std::string& name, std::string_view flag, ColumnUse use) {
    const std::vector<Index> positions =
        schema().find(name, flag, request_.may_lack.contains(name));
    for (const Index position : positions) wanted_.push_back({position, use});
    return !positions.empty();
  };
  const bool usual = options.targets.empty() && request_.usual_targets;
  for (const std::string& name : usual ? schema().usual_targets : options.targets) {
    want(name, "--target",
         request_.may_lack.contains(name) ? ColumnUse::either : ColumnUse::number);
  }
  target_count_ = std::ssize(wanted_);
  for (const std::string& name : request_.kept) want(name, request_.kept_flag, ColumnUse::text);
  for (Index position = 0; request_.keep_all && position < std::ssize(schema().columns);
       ++position) {
    if (std::ranges::count(wanted_, position, &WantedColumn::position) > 0) continue;
    wanted_.push_back({position, ColumnUse::either});
  }
  if (const auto& name = options.reader.id_column)
    has_ids_ = want(*name, "--id-column", ColumnUse::text);
}

void DataSource::settle_labels(const Communicator& comm, Dataset& batch) {
  const ReaderOptions& settings = schema().settings;
  Graphs& graphs = batch.samples.graphs;
  if (settings.vertex_labels == "degree") label_by_degree(graphs);
  if (settings.vertex_labels == "none") std::ranges::fill(graphs.labels.values, kNoLabel);
  if (settings.edge_labels == "none") {
    for (Edge& edge : graphs.edges.values) edge.label = kNoLabel;
  }
  const auto is_label = [](Label label) { return label != kNoLabel; };
  any_vertex_label_ =
      comm.any(any_vertex_label_ || std::ranges::any_of(graphs.labels.values, is_label));
  any_edge_label_ =
      comm.any(any_edge_label_ || std::ranges::any_of(graphs.edges.values, is_label, &Edge::label));
  cleanup_.loops += comm.sum(batch.cleanup.loops);
  cleanup_.repeats += comm.sum(batch.cleanup.repeats);
  cleanup_.conflicts += comm.sum(batch.cleanup.conflicts);
}

std::optional<Dataset> DataSource::next_batch(Job& job, Index most) {
  std::optional<Dataset> batch = reader_->next(job, wanted_, most);
  if (!batch) {
    if (records_read_ == 0) refuse("{} holds no samples", request_.options.path.string());
    return std::nullopt;
  }
  if (has_ids_) {
    batch->ids = std::move(batch->columns.back().cells);
    batch->columns.pop_back();
  }
  std::vector<Column>& columns = batch->columns;
  std::move(columns.begin(), columns.begin() + target_count_, std::back_inserter(batch->targets));
  columns.erase(columns.begin(), columns.begin() + target_count_);
  batch->samples.contents = schema().contents;
  batch->fill_defaults(records_read_ + 1);
  settle_labels(job.comm(), *batch);
  if (batch->size() > most) batch = select(job.comm(), std::move(*batch), indices({0, most}));
  records_read_ += batch->size();
  return batch;
}

void DataSource::refuse_invalid(const Skipped& invalid, bool more_to_read) const {
  if (invalid.ids.empty()) return;
  const Index count = std::ssize(invalid.ids);
  refuse(
      "{} has {}{}{}:{}", request_.options.path.string(), more_to_read ? "at least " : "",
      counted(count, "invalid sample"),
      request_.options.skip_invalid ? ", and no other" : "; correct them, or pass --skip-invalid",
      invalid.problem_lines());
}

Dataset DataSource::read_all(Job& job, bool keep_invalid) {
  const auto phase = job.phase(Phase::read);
  auto step = job.step("reading");
  const DataOptions& options = request_.options;
  const bool drop_invalid = options.skip_invalid && !keep_invalid;
  const Index most = options.head.value_or(kAll);
  BatchJoiner joiner;
  Skipped invalid;
  while (joiner.size() < most) {
    std::optional<Dataset> batch = next_batch(job, most - joiner.size());
    if (!batch) break;
    step.reach(fraction_read());
    job.comm().together([&] { job.watch_memory(0, "reading " + options.path.string()); });
    const Buffer<Index> positions = find_invalid(job.comm(), *batch, invalid);
    joiner.add(job.comm(), std::move(*batch), drop_invalid ? positions : Buffer<Index>());
  }
  if (!options.skip_invalid || joiner.size() == 0) refuse_invalid(invalid, false);

  Dataset data = joiner.join(job.comm());
  data.labels.merge(job.comm());
  data.skipped = std::move(invalid);
  const Index size = data.size();
  if (options.sample.value_or(size) >= size) return data;
  data.notes.push_back(fmt::format("drawn from {}", with_commas(size)));
  return select(job.comm(), std::move(data), draw_positions(size, *options.sample, options.seed));
}

Dataset DataSource::read(Job& job) {
  Dataset data = read_all(job, false);
  std::ranges::copy(notes(job), std::back_inserter(data.notes));
  return data;
}

std::optional<Dataset> DataSource::next(Job& job) {
  const auto phase = job.phase(Phase::read);
  const DataOptions& options = request_.options;
  const Index most = options.head.value_or(kAll) - records_read_;
  if (most == 0 || drawn_) return std::nullopt;
  // A draw needs to know how many there are.
  drawn_ = options.sample.has_value();
  std::optional<Dataset> batch = drawn_ ? read_all(job, true) : next_batch(job, most);
  if (!batch) return std::nullopt;
  batch->skipped = {};
  find_invalid(job.comm(), *batch, batch->skipped);
  if (!options.skip_invalid && !batch->skipped.ids.empty()) {
    refuse_invalid(batch->skipped, reader_->next(job, wanted_, 1).has_value());
  }
  return batch;
}

std::vector<std::string> DataSource::notes(Job& job) const {
  const ReaderOptions& settings = schema().settings;
  const std::string path = request_.options.path;
  for (const auto& [choice, found] : {std::pair{settings.vertex_labels, any_vertex_label_},
                                      std::pair{settings.edge_labels, any_edge_label_}}) {
    if (found || !is_label_key(choice)) continue;
    const std::string message =
        fmt::format("no vertex or edge in {} has the attribute {}", path, quote(choice));
    if (!request_.needed) refuse("{}; check --vertex-labels and --edge-labels", message);
    job.warn(message);
  }
  if (cleanup_.conflicts > 0 && settings.edge_labels != "none") {
    job.warn(fmt::format("{} lists {} with different labels; each takes its smallest", path,
                         counted(cleanup_.conflicts, "edge")));
  }
  std::vector<std::string> notes = schema().notes;
  if (schema().contents.graphs && !any_vertex_label_)
    notes.emplace_back("the graphs are unlabelled");
  if (cleanup_.loops > 0) notes.push_back("dropped " + counted(cleanup_.loops, "loop"));
  if (cleanup_.repeats > 0)
    notes.push_back("dropped " + counted(cleanup_.repeats, "repeated edge"));
  return notes;
}

}  // namespace gramtile
