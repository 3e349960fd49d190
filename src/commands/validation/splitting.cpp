#include "commands/validation/splitting.hpp"

#include <set>

#include "commands/validation/options.hpp"
#include "core/errors.hpp"
#include "core/hash.hpp"
#include "core/text.hpp"
#include "data/input/line_reader.hpp"
#include "gram/key_table.hpp"
#include "learn/validation/scaffold.hpp"

namespace gramtile {
namespace {

enum OfficialPart : Index { kUnlisted = -1, kTrain, kValid, kTest };
constexpr std::array<std::string_view, 3> kPartNames{"train", "valid", "test"};

/// One on each line. Collective.
std::vector<Index> read_integers(const Communicator& comm, const InputFile& file) {
  std::vector<Index> values;
  comm.on_root([&] {
    LineReader lines(file);
    for (std::string line; lines.next(line);) {
      if (trim(line).empty()) continue;
      const std::optional<Index> value = parse_integer(trim(line));
      if (!value)
        refuse("{}, line {}: {} is not a whole number", file.name(), lines.number(), quote(line));
      values.push_back(*value);
    }
  });
  comm.broadcast(values);
  return values;
}

/// Numbers the folds from 0 in their own order. Negative ones stay negative.
Index renumber(std::vector<Index>& folds) {
  std::set<Index> distinct(folds.begin(), folds.end());
  const std::vector<Index> used(distinct.lower_bound(0), distinct.end());
  for (Index& fold : folds)
    fold = fold < 0 ? -1 : std::ranges::lower_bound(used, fold) - used.begin();
  return std::ssize(used);
}

std::vector<Index> number_cells(std::span<const std::string> cells) {
  std::vector<Key> keys;
  for (const std::string& cell : cells) keys.push_back(hash_text(canonical_value(cell)));
  return number_alike(keys);
}

void warn_of_rare_classes(Job& job, const Problem& problem, Index folds) {
  for (Index target = 0; target < problem.targets.count(); ++target) {
    const std::vector<Index> counts = stratum_counts(problem, target, indices({0, problem.size()}));
    std::vector<std::string> rare;
    for (std::size_t k = 0; k < problem.targets.classes.size(); ++k) {
      if (counts[k] > 0 && counts[k] < folds)
        rare.push_back(fmt::format("{} has {}", quote(problem.targets.classes[k]), counts[k]));
    }
    if (rare.empty()) continue;
    job.warn(fmt::format(
        "a class of {} has fewer samples than the {} folds, so some folds lack it ({}); "
        "use fewer --folds for steadier scores",
        quote(problem.targets.names[target]), folds, abridged(rare, 5)));
  }
}

}  // namespace

Splitting::Splitting(const Communicator& comm, const CvOptions& options)
    : comm_(comm), options_(options), how_(options.validation) {
  check_validation_options(how_);
  comm.together([&] {
    for (const Path& folder :
         {Path(how_.split.value_or("")), options.data.path / "split" / how_.split.value_or("")}) {
      std::error_code absent;
      if (!how_.split || !lists_.empty() || !is_directory(folder, absent)) continue;
      const Input input = find_input(folder);
      for (const std::string_view part : kPartNames) {
        const auto found = std::ranges::find(input.files, part, [](const InputFile& file) {
          return Path(file.plain_name()).stem().string();
        });
        if (found == input.files.end())
          refuse("--split {} has no list named {}.csv", folder.string(), part);
        lists_.push_back(*found);
      }
    }
  });
}

void Splitting::extend(ReadRequest& request) const {
  std::vector<std::string> flags;
  const auto want = [&](const std::optional<std::string>& name, const char* flag) {
    if (!name) return;
    if (std::ranges::count(request.kept, *name) == 0) request.kept.push_back(*name);
    flags.emplace_back(flag);
  };
  want(how_.fold_column, "--fold-column");
  if (how_.group_by != "scaffold") want(how_.group_by, "--group-by");
  if (lists_.empty()) want(how_.split, "--split");
  request.kept_flag = join(flags, " or ");
}

std::vector<Path> Splitting::files() const {
  std::vector<Path> paths;
  for (const InputFile& list : lists_) paths.push_back(list.path);
  if (how_.fold_file) paths.push_back(*how_.fold_file);
  return paths;
}

std::vector<std::string> Splitting::cells(const Dataset& data, const std::string& name) const {
  const auto column = std::ranges::find(data.columns, lower_case(name),
                                        [](const Column& c) { return lower_case(c.name); });
  if (column == data.columns.end())
    refuse("{} names several columns; name one of them", quote(name));
  comm_.together([&] {
    for (Index i = 0; i < column->cells.size(); ++i) {
      if (!trim(text_at(column->cells, i)).empty()) continue;
      refuse("{}, sample {}: the column {} is empty, and it decides how the samples are split",
             column->source, quote(text_at(data.ids, i)), quote(name));
    }
  });
  return to_strings(comm_.concatenate(column->cells));
}

std::vector<Index> Splitting::groups_of(const DataSource& source, const Dataset& data) const {
  if (!how_.group_by) return indices({0, data.size()});
  if (how_.group_by != "scaffold") return number_cells(cells(data, *how_.group_by));
  if (!data.samples.contents.graphs)
    refuse("--group-by scaffold needs graphs, and {} has none", source.schema().name);
  const bool molecules = source.schema().settings.smiles_column || source.format() == "sdf";
  std::vector<Key> keys;
  for (Index i = 0; i < data.samples.local_size(); ++i)
    keys.push_back(scaffold_key(data.samples.graphs[i], molecules));
  return number_alike(comm_.concatenate(keys));
}

std::vector<Index> Splitting::official_parts(const DataSource& source, const Dataset& data) const {
  std::vector<Index> parts;
  if (lists_.empty()) {
    for (const std::string& cell : cells(data, *how_.split)) {
      std::string word = lower_case(trim(cell));
      if (word == "val" || word == "validation") word = "valid";
      parts.push_back(std::ranges::find(kPartNames, word) - kPartNames.begin());
      if (parts.back() > kTest)
        refuse("--split {}: {} is not train, valid or test", *how_.split, quote(cell));
    }
    return parts;
  }
  parts.assign(source.records_read(), kUnlisted);
  for (Index part = kTrain; part <= kTest; ++part) {
    for (const Index record : read_integers(comm_, lists_[part])) {
      if (options_.data.head && record >= std::ssize(parts)) continue;
      if (!Range{0, std::ssize(parts)}.contains(record) ||
          std::exchange(parts[record], part) != kUnlisted) {
        refuse("{}: sample {} is listed twice, or is not among the {}, which count from 0",
               lists_[part].name(), record, counted(std::ssize(parts), "sample"));
      }
    }
  }
  return pick(parts, comm_.concatenate(data.records));
}

std::vector<Index> Splitting::given_folds(const DataSource& source, const Dataset& data) const {
  if (how_.fold_column) {
    const std::vector<std::string> names = cells(data, *how_.fold_column);
    std::vector<Index> folds;
    for (const std::string& name : names) {
      const std::optional<Index> number = parse_integer(trim(name));
      if (!number) return number_cells(names);
      folds.push_back(*number);
    }
    return folds;
  }
  std::vector<Index> folds = read_integers(comm_, {*how_.fold_file});
  const Index records = source.records_read();
  if (std::ssize(folds) == records || (options_.data.head && std::ssize(folds) > records))
    return pick(folds, comm_.concatenate(data.records));
  if (std::ssize(folds) == data.size()) return folds;
  refuse("{} has {}, but {} has {}", how_.fold_file->string(), counted(std::ssize(folds), "number"),
         source.schema().name, counted(records, "sample"));
}

Splitting::Parts Splitting::set_aside(const DataSource& source, const Dataset& data,
                                      const Problem& problem) {
  const std::vector<Index> all = indices({0, data.size()});
  Grouping grouping(problem, options_.data.seed);
  grouping.groups = groups_of(source, data);
  std::vector<Index> parts(all.size(), kTrain);
  if (how_.split) parts = official_parts(source, data);
  if (const auto share = how_.test_fraction) {
    parts = pick(std::array<Index, 2>{kTrain, kTest},
                 grouping.deal(all, std::array{1 - *share, *share}, -1));
  }
  for (const Index part : {kTrain, kValid, kTest}) {
    if ((how_.split || (how_.test_fraction && part != kValid)) &&
        std::ranges::count(parts, part) == 0)
      refuse("{} leaves no sample in the {} part", how_.split ? "--split" : "--test",
             kPartNames[part]);
  }
  Parts result;
  for (const Index i : all) {
    if (parts[i] != kUnlisted) (parts[i] == kTest ? result.test : result.kept).push_back(i);
  }
  groups_ = pick(grouping.groups, result.kept);
  if (how_.fold_column || how_.fold_file) given_ = pick(given_folds(source, data), result.kept);
  if (how_.split) given_ = pick(std::array<Index, 2>{-1, 0}, pick(parts, result.kept));
  return result;
}

void Splitting::require_enough_samples(Job& job, const Problem& problem, const Folds& folds) const {
  const auto require = [&](std::span<const Index> rows, Index count, std::string_view flag) {
    const Index groups = folds.grouping.group_count(rows);
    if (groups >= count) return;
    refuse("{} cannot make {} of {}; use fewer folds, or more data", flag, counted(count, "fold"),
           counted(groups, how_.group_by ? "group" : "sample"));
  };
  require(indices({0, problem.size()}), std::max<Index>(folds.count, 2), "--folds");
  for (Index outer = 0; outer < std::ssize(folds.assignments) * folds.count && how_.nested; ++outer)
    require(folds.split(outer).train, *how_.nested, "--nested");
  if (!folds.pooled && given_.empty()) warn_of_rare_classes(job, problem, folds.count);
}

Folds Splitting::folds(Run& run, const Problem& problem) const {
  Folds folds{.grouping = {problem, options_.data.seed},
              .count = how_.folds.value_or(10),
              .inner_count = how_.nested.value_or(0),
              .pooled = how_.leave_one_out};
  const Index groups = renumber(folds.grouping.groups = groups_);
  if (how_.leave_one_out || !given_.empty()) {
    folds.count = renumber(folds.assignments.emplace_back(given_.empty() ? groups_ : given_));
    if (folds.count == 0 || folds.split(0).train.empty())
      refuse("the folds leave nothing to train on or to test; give at least two");
    std::vector<Index> fold_of_group(groups);
    for (Index i = 0; i < problem.size(); ++i)
      fold_of_group[folds.grouping.groups[i]] = folds.assignments[0][i];
    if (pick(fold_of_group, folds.grouping.groups) != folds.assignments[0])
      refuse("the given folds part a group of --group-by; leave out one of the two");
  } else if (folds.count <= groups) {
    for (Index repeat = 0; repeat < how_.repeats; ++repeat)
      folds.assignments.push_back(
          folds.grouping.deal(indices({0, problem.size()}), folds.count, repeat));
  }
  require_enough_samples(run.job(), problem, folds);

  std::string text = how_.split ? "the valid part of " + *how_.split : counted(folds.count, "fold");
  if (how_.repeats > 1) text += fmt::format(", {} times", how_.repeats);
  if (how_.nested) text += fmt::format(", each with {} inner folds", *how_.nested);
  if (how_.group_by) text += fmt::format("; {} by {}", counted(groups, "group"), *how_.group_by);
  run.summary().line("folds", text);
  run.summary().set("folds", folds.count);
  run.summary().set("repeats", folds.repeats());
  if (how_.group_by) run.summary().set("groups", groups);
  return folds;
}

}  // namespace gramtile
