#include "learn/stored_model.hpp"

#include <cmath>

#include "core/errors.hpp"
#include "data/stored_samples.hpp"
#include "data/targets.hpp"

namespace gramtile {
namespace {

constexpr Index kRoleFields = 3;

void write_outputs(Hdf5File& file, const Model& model) {
  const Axis output{"output", std::ssize(model.outputs)};
  file.write("/intercept", {output}, model.intercept);
  file.write("/output_names", {output}, model.output_names());
  if (model.kind == Model::Kind::projection) return;

  file.set_attribute("/", "task", task_name(model.task()));
  file.write("/target_names", {{"target", std::ssize(model.target_names)}}, model.target_names);
  if (model.kind == Model::Kind::regression) return;

  file.write("/classes", {{"class", std::ssize(model.classes)}}, model.classes);
  std::vector<Index> roles;
  for (const Output& role : model.outputs) {
    roles.insert(roles.end(), {role.target, role.positive, role.negative});
  }
  file.write("/output_roles", {output, {"target_positive_negative", kRoleFields}}, roles);
}

Model read_outputs(const Hdf5File& file, const std::string& kind) {
  Model model;
  const Buffer<double> intercept = file.read<double>("/intercept");
  model.intercept.assign(intercept.begin(), intercept.end());
  for (std::string& name : file.read_text("/output_names")) {
    model.outputs.push_back({std::move(name), std::ssize(model.outputs)});
  }
  if (kind == "pca") {
    model.kind = Model::Kind::projection;
    return model;
  }
  model.target_names = file.read_text("/target_names");
  if (file.text_attribute("/", "task") != task_name(Task::classification)) return model;

  model.kind = Model::Kind::classification;
  model.classes = file.read_text("/classes");
  Buffer<Index> roles = file.read<Index>("/output_roles");
  roles.resize(model.outputs.size() * kRoleFields,
               kNoClass);  // too few fail the check that follows
  for (Index j = 0; j < std::ssize(model.outputs); ++j) {
    const Index* const role = &roles[j * kRoleFields];
    model.outputs[j] = {model.outputs[j].name, role[0], role[1], role[2]};
  }
  return model;
}

void write_fitted(Hdf5File& file, const FittedTables& fitted) {
  std::size_t number = 0;
  for (const auto& [name, table] : fitted) {
    const std::string array = fmt::format("/fitted/{}", number++);
    file.write(array, {{"row", table.rows()}, {"column", table.columns()}}, table.values());
    file.set_attribute(array, "name", name);
  }
}

FittedTables read_fitted(const Hdf5File& file) {
  FittedTables fitted;
  for (const std::string& array : file.arrays()) {
    if (!array.starts_with("/fitted/")) continue;
    const std::vector<Index> shape = file.shape(array, 2);
    fitted[file.text_attribute(array, "name")] = {shape[0], shape[1], file.read<double>(array)};
  }
  return fitted;
}

bool is_consistent(const Model& model) {
  const auto finite = [](double value) { return std::isfinite(value); };
  if (model.outputs.empty() || model.intercept.size() != model.outputs.size() ||
      model.coefficients.columns() != std::ssize(model.outputs) ||
      !std::ranges::all_of(model.intercept, finite) ||
      !std::ranges::all_of(model.coefficients.values(), finite)) {
    return false;
  }
  if (model.kind == Model::Kind::projection) return true;

  std::vector<bool> served(model.target_names.size());
  const Range classes{0, std::ssize(model.classes)};
  for (const Output& output : model.outputs) {
    if (!Range{0, std::ssize(served)}.contains(output.target)) return false;
    served[output.target] = true;
    if (model.kind == Model::Kind::regression) continue;
    if (!classes.contains(output.positive)) return false;
    if (output.negative != kNoClass && !classes.contains(output.negative)) return false;
  }
  return std::ranges::all_of(served, std::identity());
}

}  // namespace

void write_model(ResultFile& file, const Model& model, const FeatureSpace& space,
                 const Dataset& training, const ReaderOptions& reader) {
  const std::vector<std::string> ids = all_ids(file.comm(), training);
  file.edit([&](Hdf5File& hdf5) {
    hdf5.write("/ids", {{"sample", training.size()}}, ids);
    write_outputs(hdf5, model);
    write_fitted(hdf5, space.fitted());
  });
  const Table& coefficients = model.coefficients;
  file.write_shares({{"/dual_coef",
                      {{"sample", coefficients.rows()}, {"output", coefficients.columns()}},
                      coefficients.values()}});
  write_samples(file, "/training", training.samples, reader);
}

StoredModel read_model(const Communicator& comm, const Path& path) {
  std::optional<Hdf5File> file;
  std::optional<StoredSamples> training;
  StoredModel stored;
  comm.together([&] {
    if (is_directory(path))
      refuse("{} is a folder; give the model first, then the data", path.string());
    file.emplace(path, Hdf5File::Mode::read);
    const std::string kind = result_kind(*file);
    if (kind != "model" && kind != "pca") {
      refuse("{} is a {} result; a model comes from `fit` or `pca`", path.string(), kind);
    }
    stored.model = read_outputs(*file, kind);
    stored.kernel = parse_kernel(file->text_attribute("/", "kernel"));
    stored.fitted = read_fitted(*file);
    stored.reader = training.emplace(*file, "/training").reader_options();
  });
  stored.training = training->read(comm, {0, training->size()});
  comm.together([&] {
    const std::vector<Index> shape = file->shape("/dual_coef", 2);
    const Range mine = stored.training.partition.mine();
    stored.model.coefficients =
        Table(mine.size(), shape[1], file->read<double>("/dual_coef", mine));
    if (shape[0] != stored.training.size() || !is_consistent(stored.model)) {
      refuse("{} is damaged: its coefficients, outputs and training set do not agree",
             path.string());
    }
  });
  return stored;
}

}  // namespace gramtile
