#include <bit>

#include "commands/steps/setup.hpp"
#include "core/errors.hpp"
#include "core/text.hpp"
#include "data/stored_targets.hpp"
#include "kernels/explicit_map.hpp"

namespace gramtile {
namespace {

/// Writes SciPy's CSR form, and returns the number of entries.
Index write_sparse(ResultFile& file, Ragged<FeatureCount> rows, const Vocabulary& vocabulary) {
  const Communicator& comm = file.comm();
  for (Index i = 0; i < rows.size(); ++i) std::ranges::sort(rows[i], {}, &FeatureCount::feature);
  Buffer<Index> columns;
  Buffer<double> values;
  for (const auto& [feature, count] : rows.values) {
    columns.push_back(feature);
    values.push_back(count);
  }
  const Partition entries = Partition::as_held(comm, std::ssize(values));
  std::vector<Index> starts(rows.offsets.begin() + (comm.is_root() ? 0 : 1), rows.offsets.end());
  for (Index& start : starts) start += entries.mine().begin;
  Buffer<Index> keys;
  for (const Key& key : vocabulary.owned_keys()) {
    keys.insert(keys.end(), {std::bit_cast<Index>(key.high), std::bit_cast<Index>(key.low)});
  }
  const Axis entry{"entry", std::ssize(values)};
  file.write_shares(
      {{"/data", {entry}, values},
       {"/indices", {entry}, columns},
       {"/indptr", {{"sample_boundary", std::ssize(starts)}}, starts},
       {"/feature_keys", {{"feature", std::ssize(keys) / 2}, {"high_low", 2}}, keys}});
  return entries.size();
}

}  // namespace

Summary features(const Session& session, const FeaturesOptions& options) {
  Run run(session, options.run);
  Job& job = run.job();
  Inputs inputs(run, options.data, options.against, options.kernel);
  ResultFile file = inputs.output(options.output, "features", "features");
  if (!has_explicit_map(inputs.kernel())) {
    refuse(
        "{} has no finite feature matrix; that needs counting kernels, their weighted sums, or "
        "normalize of those. Use `gram` for its values",
        inputs.kernel().text);
  }
  const Inputs::Sides sides = inputs.read();
  const FeatureSpace space = run.feature_space(inputs.kernel(), sides.columns());
  if (sides.against) refuse_unfit(run.comm(), run.map(space, sides.rows), &sides.rows.ids);

  Vocabulary vocabulary;
  Features found;
  {
    const auto phase = job.phase(Phase::features);
    const Kernel::Counting map = explicit_map(space.kernel());
    UnfitSamples none;
    found = count_features(
        job, map, sides.columns().samples,
        [&](auto keys) { return vocabulary.learn_in_order(run.comm(), keys); }, none);
    if (sides.against) {
      found = count_features(
          job, map, sides.rows.samples,
          [&](auto keys) { return vocabulary.look_up(run.comm(), keys); }, none);
    }
  }
  const Index n = sides.rows.size();
  Index entries = 0;
  {
    const auto phase = job.phase(Phase::write);
    const std::vector<std::string> ids = all_ids(run.comm(), sides.rows);
    file.edit([&](Hdf5File& hdf5) {
      hdf5.write("/ids", {{"sample", n}}, ids);
      hdf5.write("/shape", {{"axis", 2}}, std::array{n, vocabulary.size()});
      write_targets(hdf5, sides.targets);
    });
    entries = write_sparse(file, std::move(found.rows), vocabulary);
  }
  run.summary().set("n", n);
  run.summary().set("features", vocabulary.size());
  run.summary().line(
      "result", fmt::format("{}: {} x {}, {}", options.output.path.string(), with_commas(n),
                            with_commas(vocabulary.size()), counted(entries, "entry", "entries")));
  return run.finish(file, options.output, space.kernel().text,
                    fingerprint(run.comm(), sides.rows.samples));
}

}  // namespace gramtile
