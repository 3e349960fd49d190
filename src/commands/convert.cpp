#include "commands/steps/run.hpp"
#include "core/errors.hpp"
#include "core/text.hpp"
#include "data/parsing/formats.hpp"
#include "data/stored_dataset.hpp"
#include "data/tu_writer.hpp"

namespace gramtile {
namespace {

Summary convert_to_hdf5(Run& run, DataSource& source, const ConvertOptions& options) {
  ResultFile file(run.comm(), run.output(options.output, source.schema().files, "convert"),
                  "dataset");
  Dataset data = run.read(source);
  run.incidental_targets(source, data);  // refuses now what `fit` would later
  if (options.data.task != Task::automatic) {
    for (Column& column : data.targets) column.task = options.data.task;
  }
  {
    const auto phase = run.job().phase(Phase::write);
    write_dataset(file, data, source.schema().settings);
  }
  run.summary().set("n", data.size());
  run.summary().line("result", file.path().string());
  return run.finish(file, options.output, "", fingerprint(run.comm(), data.samples));
}

/// Leaves `data.targets` as the columns of a TUDataset's two target files, each marked with its
/// task.
void assign_target_files(Job& job, const Targets& targets, Dataset& data) {
  // A row of `graph_labels` is one class, so several targets have to go to `graph_attributes`.
  const bool demoted = targets.task == Task::classification && targets.count() > 1;
  if (demoted) {
    if (!are_numbers(targets.classes)) {
      refuse("a TUDataset cannot hold several targets whose classes are text; convert to .h5");
    }
    job.warn(
        "a TUDataset holds several targets as graph_attributes; fit it with --task classification");
  }
  const Task task = demoted ? Task::regression : targets.task;
  for (Column& column : data.targets) column.task = task;
  for (Column& column : data.columns) {
    if (column.task != Task::automatic && column.task != task)
      data.targets.push_back(std::move(column));
  }
}

Summary convert_to_tu(Run& run, DataSource& source, const ConvertOptions& options) {
  const Schema& schema = source.schema();
  if (!schema.contents.graphs) {
    refuse("{} has no graphs to write as a TUDataset; give an output that ends in .h5",
           schema.name);
  }
  if (schema.contents.vectors || schema.contents.strings || schema.settings.id_column) {
    run.job().warn(
        "a TUDataset holds no ids, vectors or strings; an output that ends in .h5 keeps them");
  }
  PendingOutput output(run.comm(), {options.output.path, options.output.force, schema.files},
                       PendingOutput::Kind::folder);
  Dataset data = run.read(source);
  assign_target_files(run.job(), run.incidental_targets(source, data), data);
  const Range mine = data.samples.partition.mine();
  const bool ends_empty =
      mine.contains(data.size() - 1) && data.samples.graphs.labels[mine.size() - 1].empty();
  if (run.comm().any(ends_empty) && data.targets.empty()) {
    refuse(
        "the last graph has no vertices, and a TUDataset without targets would lose it; convert to "
        ".h5");
  }
  {
    const auto phase = run.job().phase(Phase::write);
    write_tu(run.comm(), data, output.partial(), output.path().filename());
    output.commit();
  }
  run.summary().set("n", data.size());
  run.summary().line("result", output.path().string());
  return run.finish();
}

}  // namespace

Summary convert(const Session& session, const ConvertOptions& options) {
  Run run(session, options.run);
  const std::string ending = lower_case(options.output.path.extension().string());
  const bool hdf5 = ending == ".h5" || ending == ".hdf5";
  if (!hdf5 && is_format_ending(ending)) {
    refuse("convert writes an HDF5 file that ends in .h5, or a TUDataset folder, and not {}",
           ending);
  }
  DataSource source(run.job(), {.options = options.data, .keep_all = true});
  if (source.schema().contents.has(Part::matrix))
    refuse("{} is a gram result, not a data set", source.schema().name);
  return hdf5 ? convert_to_hdf5(run, source, options) : convert_to_tu(run, source, options);
}

}  // namespace gramtile
