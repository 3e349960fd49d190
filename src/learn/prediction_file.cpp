#include "learn/prediction_file.hpp"

#include <fmt/core.h>

#include <cmath>

#include "core/text.hpp"

namespace gramtile {
namespace {

/// Quoted where CSV needs it, and kept from being run as a formula by a spreadsheet.
std::string csv_cell(std::string_view text) {
  std::string cell(text);
  if (text.find_first_of("=+-@") == 0 && !parse_number(text)) cell.insert(0, "'");
  if (cell.find_first_of(",\"\r\n") == std::string::npos) return cell;
  std::string quoted = "\"";
  for (const char c : cell) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

/// Samples × targets.
std::vector<std::string> chosen_classes(const Model& model, const Table& outputs) {
  std::vector<std::string> chosen;
  for (Index i = 0; i < outputs.rows(); ++i) {
    for (Index target = 0; target < std::ssize(model.target_names); ++target) {
      chosen.push_back(std::isnan(outputs(i, 0))
                           ? ""
                           : model.classes[model.choose_class(outputs.row(i), target)]);
    }
  }
  return chosen;
}

}  // namespace

void start_predictions(Hdf5File& file, const Model& model, std::span<const std::string> kept) {
  if (!kept.empty()) file.write("/kept_names", {{"column", std::ssize(kept)}}, kept);
  file.write("/output_names", {{"output", std::ssize(model.outputs)}}, model.output_names());
  if (model.kind == Model::Kind::projection) return;
  file.write("/target_names", {{"target", std::ssize(model.target_names)}}, model.target_names);
  if (model.kind == Model::Kind::regression) return;
  file.write("/classes", {{"class", std::ssize(model.classes)}}, model.classes);
}

void append_predictions(Hdf5File& file, const Model& model, const Predictions& batch) {
  const Axis sample{"sample", batch.outputs.rows()};
  const Axes axes{sample, {"output", batch.outputs.columns()}};
  file.append("/ids", {sample}, batch.ids);
  std::vector<std::string> kept;
  for (Index i = 0; i < sample.size; ++i) {
    for (const std::vector<std::string>& column : batch.kept) kept.push_back(column[i]);
  }
  if (!kept.empty()) file.append("/kept", {sample, {"column", std::ssize(batch.kept)}}, kept);
  if (model.kind == Model::Kind::classification) {
    file.append("/class", {sample, {"target", std::ssize(model.target_names)}},
                chosen_classes(model, batch.outputs));
    file.append("/decision", axes, batch.outputs.values());
  } else {
    file.append(model.kind == Model::Kind::regression ? "/prediction" : "/scores", axes,
                batch.outputs.values());
  }
}

std::string csv_header(const Model& model, std::span<const std::string> kept) {
  const bool classes = model.kind == Model::Kind::classification;
  std::string header = "id";
  if (classes) {
    for (const std::string& name : model.target_names) header += "," + csv_cell(name);
  }
  for (const Output& output : model.outputs) {
    header += "," + csv_cell(classes ? output.name + "_decision" : output.name);
  }
  for (const std::string& name : kept) header += "," + csv_cell(name);
  return header + "\n";
}

std::string csv_rows(const Model& model, const Predictions& batch) {
  const bool classes = model.kind == Model::Kind::classification;
  const Index width = classes ? std::ssize(model.target_names) : 0;
  const auto chosen = classes ? chosen_classes(model, batch.outputs) : std::vector<std::string>();
  std::string text;
  for (Index i = 0; i < batch.outputs.rows(); ++i) {
    text += csv_cell(batch.ids[i]);
    for (const std::string& name : slice(chosen, {i * width, (i + 1) * width}))
      text += "," + csv_cell(name);
    for (const double value : batch.outputs.row(i))
      text += std::isnan(value) ? "," : fmt::format(",{}", value);
    for (const std::vector<std::string>& column : batch.kept) text += "," + csv_cell(column[i]);
    text += '\n';
  }
  return text;
}

}  // namespace gramtile
