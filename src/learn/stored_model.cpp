#include "learn/stored_model.hpp"

#include <cmath>

#include "core/errors.hpp"
#include "data/stored_samples.hpp"
#include "data/targets.hpp"
#include "store/checksums.hpp"

namespace gramtile {
namespace {

constexpr Index kRoleFields = 3;

void write_outputs(Hdf5File& file, const Model& model) {
  const Axis output{"output", std::ssize(model.outputs)};
  file.write("/intercept", {output}, model.intercept);
  file.write("/output_names", {output}, model.output_names());
  if (model.kind == Model::Kind::projection) return;

  file.set_attribute("/", "task", task_name(model.task()));
  file.set_attribute("/", "learner", model.learner);
  if (!model.noise.alphas.empty()) {
    file.write("/noise/alpha", {output}, model.noise.alphas);
    file.write("/noise/scale", {output}, model.noise.scales);
    file.set_attribute("/noise", "intercept", model.noise.has_intercept ? 1 : 0);
  }
  file.write("/target_names", {{"target", std::ssize(model.target_names)}}, model.target_names);
  if (model.kind == Model::Kind::regression) return;

  file.write("/classes", {{"class", std::ssize(model.classes)}}, model.classes);
  std::vector<Index> roles;
  for (const Output& role : model.outputs) {
    roles.insert(roles.end(), {role.target, role.positive, role.negative});
  }
  file.write("/output_roles", {output, {"target_positive_negative", kRoleFields}}, roles);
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

  if (!std::ranges::is_sorted(model.outputs, {}, &Output::target)) return false;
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

Model read_outputs(const Hdf5File& file) {
  Model model;
  const Buffer<double> intercept = file.read<double>("/intercept");
  model.intercept.assign(intercept.begin(), intercept.end());
  for (std::string& name : file.read_text("/output_names")) {
    model.outputs.push_back({std::move(name), std::ssize(model.outputs)});
  }
  if (result_kind(file) == "pca") {
    model.kind = Model::Kind::projection;
    return model;
  }
  model.target_names = file.read_text("/target_names");
  model.learner = file.text_attribute("/", "learner");
  if (file.has("/noise")) {
    std::ranges::copy(file.read<double>("/noise/alpha"), std::back_inserter(model.noise.alphas));
    std::ranges::copy(file.read<double>("/noise/scale"), std::back_inserter(model.noise.scales));
    model.noise.has_intercept = file.integer_attribute("/noise", "intercept") != 0;
  }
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

void write_model(ResultFile& file, const Model& model, const FeatureSpace& space,
                 const Dataset& training, const ReaderOptions& reader) {
  const std::vector<std::string> ids = all_ids(file.comm(), training);
  file.edit([&](Hdf5File& hdf5) {
    hdf5.write("/ids", {{"sample", training.size()}}, ids);
    write_outputs(hdf5, model);
    write_fitted(hdf5, space.fitted());
  });
  const Axes axes{{"sample", model.coefficients.rows()}, {"output", model.coefficients.columns()}};
  std::vector<ArrayShare> shares{{"/dual_coef", axes, model.coefficients.values()}};
  if (!model.noise.alphas.empty())
    shares.push_back({"/noise/weight", axes, model.noise.weights.values()});
  file.write_shares(shares);
  write_samples(file, "/training", training.samples, reader);
}

Index model_bytes(const Communicator& comm, const Dataset& data, Index outputs) {
  constexpr Index kForEachId = 48;  // HDF5's own, beside the text
  Index bytes =
      std::ssize(data.ids.values) + data.samples.local_size() * (kForEachId + 16 * outputs);
  zip_samples(data.samples, data.samples, [&](const auto& rows, const auto& /*same*/) {
    if (!rows.values.empty())
      bytes += std::ssize(std::as_bytes(std::span(rows.values))) * 3 / 2 + 8 * rows.size();
  });
  return comm.sum(bytes) + (Index{32} << 10);
}

StoredModel read_model(const Communicator& comm, const Path& path) {
  std::optional<Hdf5File> file;
  std::optional<StoredSamples> training;
  StoredModel stored;
  comm.together([&] {
    if (is_directory(path))
      refuse("{} is a folder; give the model first, then the data", path.string());
    const std::string kind = result_kind(open_result(file, path));
    if (kind != "model" && kind != "cv" && kind != "pca") {
      refuse("{} is a {} result; a model comes from `fit`, `cv` or `pca`", path.string(), kind);
    }
  });
  require_intact(comm, *file);
  comm.together([&] {
    stored.model = read_outputs(*file);
    stored.kernel = parse_kernel(file->text_attribute("/", "kernel"));
    stored.fitted = read_fitted(*file);
    stored.ids = file->read_text("/ids");
    stored.reader = training.emplace(*file, "/training").reader_options();
  });
  stored.training = training->read(comm, {0, training->size()});
  comm.together([&] {
    const std::vector<Index> shape = file->shape("/dual_coef", 2);
    const Range mine = stored.training.partition.mine();
    stored.model.coefficients =
        Table(mine.size(), shape[1], file->read<double>("/dual_coef", mine));
    if (!stored.model.noise.alphas.empty())
      stored.model.noise.weights =
          Table(mine.size(), shape[1], file->read<double>("/noise/weight", mine));
    if (shape[0] != stored.training.size() || !is_consistent(stored.model)) {
      refuse("{} is damaged: its coefficients, outputs and training set do not agree",
             path.string());
    }
  });
  return stored;
}

}  // namespace gramtile
