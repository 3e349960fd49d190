#include "learn/prediction/prediction_file.hpp"

#include <fmt/format.h>

#include <cmath>

#include "core/text.hpp"
#include "learn/learners.hpp"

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

/// No columns unless the model has them.
Table probabilities_of(const Model& model, Table outputs) {
  if (!gives_probabilities(model.learner)) return {};
  for (Index i = 0; i < outputs.rows(); ++i) {
    for (Index target = 0; target < std::ssize(model.target_names); ++target) {
      const std::span<double> own =
          outputs.row(i).subspan(model.outputs_of(target).begin, model.outputs_of(target).size());
      to_probabilities(own);
    }
  }
  return outputs;
}

void write_column_names(Hdf5File& file, const Model& model, const Predictions& batch) {
  if (!batch.kept.empty())
    file.write("/kept_names", {{"column", std::ssize(batch.kept)}}, batch.kept_names);
  if (batch.shares)
    file.append("/explain/offsets", {{"sample_boundary", 1}}, std::array<Index, 1>{});
  file.write("/output_names", {{"output", std::ssize(model.outputs)}}, model.output_names());
  if (model.kind == Model::Kind::projection) return;
  file.write("/target_names", {{"target", std::ssize(model.target_names)}}, model.target_names);
  if (model.kind == Model::Kind::regression) return;
  file.write("/classes", {{"class", std::ssize(model.classes)}}, model.classes);
}

void append_shares(Hdf5File& file, const Ragged<double>& shares, Index outputs) {
  const std::string name = "/explain/contribution";
  const Index before = file.has(name) ? file.shape(name)[0] : 0;
  std::vector<Index> ends(shares.offsets.begin() + 1, shares.offsets.end());
  for (Index& end : ends) end = before + end / outputs;
  file.append("/explain/offsets", {{"sample_boundary", shares.size()}}, ends);
  file.append(name, {{"vertex", std::ssize(shares.values) / outputs}, {"output", outputs}},
              shares.values);
}

/// A table's lines, which grow by groups of columns.
class CsvLines {
 public:
  explicit CsvLines(std::span<const std::string> ids) {
    for (const std::string& id : ids) lines_.push_back(csv_cell(id));
  }

  template <class Name>
  void add(const Table& values, const Name& name_of) {
    add_names(values.columns(), name_of);
    for (Index i = 0; i < values.rows(); ++i) {
      for (const double value : values.row(i)) {
        lines_[i] += ',';
        if (!std::isnan(value)) fmt::format_to(std::back_inserter(lines_[i]), "{}", value);
      }
    }
  }
  template <class Name>
  void add(std::span<const std::string> cells, Index width, const Name& name_of) {
    add_names(width, name_of);
    for (std::size_t k = 0; k < cells.size(); ++k) lines_[k / width] += "," + csv_cell(cells[k]);
  }

  [[nodiscard]] std::string text(bool header) const {
    std::string all = header ? header_ + "\n" : "";
    for (const std::string& line : lines_) (all += line) += '\n';
    return all;
  }

 private:
  template <class Name>
  void add_names(Index count, const Name& name_of) {
    for (Index j = 0; j < count; ++j) header_ += "," + csv_cell(name_of(j));
  }

  std::string header_ = "id";
  std::vector<std::string> lines_;
};

}  // namespace

void append_predictions(Hdf5File& file, const Model& model, const Predictions& batch) {
  if (!file.has("/ids")) write_column_names(file, model, batch);
  const Axis sample{"sample", std::ssize(batch.ids)};
  const auto append = [&](const std::string& name, const std::string& axis, const Table& values) {
    if (values.columns() > 0)
      file.append(name, {sample, {axis, values.columns()}}, values.values());
  };
  file.append("/ids", {sample}, batch.ids);
  std::vector<std::string> kept;
  for (Index i = 0; i < sample.size; ++i) {
    for (const std::vector<std::string>& column : batch.kept) kept.push_back(column[i]);
  }
  if (!batch.kept.empty()) file.append("/kept", {sample, {"column", std::ssize(batch.kept)}}, kept);
  if (model.kind == Model::Kind::classification) {
    file.append("/class", {sample, {"target", std::ssize(model.target_names)}},
                chosen_classes(model, batch.outputs));
    append("/decision", "output", batch.outputs);
    append("/probability", "output", probabilities_of(model, batch.outputs));
  } else {
    append(model.kind == Model::Kind::regression ? "/prediction" : "/scores", "output",
           batch.outputs);
  }
  append("/std", "output", batch.deviations);
  append("/input", "dimension", batch.input);
  append("/denoised", "dimension", batch.denoised);
  append("/neighbours/distance", "neighbour", batch.neighbour_distances);
  if (const Index count = batch.neighbour_distances.columns(); count > 0)
    file.append("/neighbours/ids", {sample, {"neighbour", count}}, batch.neighbour_ids);
  if (batch.shares) append_shares(file, *batch.shares, batch.outputs.columns());
}

std::string csv_rows(const Model& model, const Predictions& batch, bool header) {
  const auto output_and = [&](const char* ending) {
    return [&model, ending](Index j) { return model.outputs[j].name + ending; };
  };
  const auto numbered = [](const char* start) {
    return [start](Index j) { return start + std::to_string(j + 1); };
  };
  const bool classes = model.kind == Model::Kind::classification;
  CsvLines lines(batch.ids);
  if (classes) {
    lines.add(chosen_classes(model, batch.outputs), std::ssize(model.target_names),
              [&](Index j) { return model.target_names[j]; });
  } else if (batch.denoised.columns() == 0) {
    lines.add(batch.outputs, output_and(""));
  }
  lines.add(batch.denoised, numbered("x"));
  lines.add(batch.deviations, output_and("_std"));
  if (classes) lines.add(batch.outputs, output_and("_decision"));
  lines.add(probabilities_of(model, batch.outputs), output_and("_probability"));
  for (std::size_t k = 0; k < batch.kept.size(); ++k)
    lines.add(batch.kept[k], 1, [&](Index /*j*/) { return batch.kept_names[k]; });
  lines.add(batch.neighbour_ids, batch.neighbour_distances.columns(), numbered("neighbour_"));
  lines.add(batch.neighbour_distances, numbered("distance_"));
  return lines.text(header);
}

}  // namespace gramtile
