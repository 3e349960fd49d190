#include "commands/steps/setup.hpp"

#include "core/errors.hpp"

namespace gramtile {

ReadRequest training_request(DataOptions options, const std::optional<std::string>& kernel) {
  return {.options = std::move(options),
          .precomputed = kernel && uses(parse_kernel(*kernel), Part::matrix)};
}

Kernel chosen_kernel(Job& job, const std::optional<std::string>& expression, const Schema& schema) {
  Kernel kernel = expression ? parse_kernel(*expression) : default_kernel(schema.contents);
  for (const Part part : kParts) {
    if (uses(kernel, part) && !schema.contents.has(part)) {
      constexpr std::array kRemedies{
          "name them in a table with --smiles-column", "name them in a table with --vector-columns",
          "name them in a table with --string-column", "give a gram result or FILE.h5:/path"};
      refuse("{} needs {}, and {} has none; {}, or use a kernel such as {}", kernel.text,
             part_name(part), schema.name, kRemedies[static_cast<int>(part)],
             default_kernel(schema.contents).text);
    }
  }
  for (const Part part : kParts) {
    if (expression || uses(kernel, part) || !schema.contents.has(part)) continue;
    job.warn(fmt::format("the default kernel does not look at the {}; combine kernels with -k",
                         part_name(part)));
  }
  return kernel;
}

ReadRequest comparable_request(DataOptions options, const Kernel& kernel, const Contents& contents,
                               const ReaderOptions& settings) {
  ReadRequest request{.options = std::move(options), .needed = contents};
  Contents& needed = *request.needed;
  needed.graphs = uses(kernel, Part::graph);
  needed.vectors = uses(kernel, Part::vector);
  needed.strings = uses(kernel, Part::string);
  request.precomputed = uses(kernel, Part::matrix);

  ReaderOptions& reader = request.options.reader;
  reader.vertex_labels = settings.vertex_labels;
  reader.edge_labels = settings.edge_labels;
  reader.atom_labels = settings.atom_labels;
  if (needed.vectors && reader.vector_columns.empty())
    reader.vector_columns = settings.vector_columns;
  if (needed.strings && !reader.string_column) reader.string_column = settings.string_column;
  for (const auto column : {&ReaderOptions::id_column, &ReaderOptions::smiles_column}) {
    if (reader.*column || !(settings.*column)) continue;
    reader.*column = settings.*column;
    request.may_lack.insert(*(settings.*column));
  }
  return request;
}

ReadRequest columns_request(const DataOptions& rows, const Path& path,
                            const std::optional<std::string>& kernel) {
  ReadRequest request = training_request({.path = path,
                                          .reader = rows.reader,
                                          .targets = rows.targets,
                                          .skip_invalid = rows.skip_invalid},
                                         kernel);
  request.may_lack.insert(rows.targets.begin(), rows.targets.end());
  if (rows.reader.id_column) request.may_lack.insert(*rows.reader.id_column);
  return request;
}

ReadRequest prediction_request(const StoredModel& stored, const PredictOptions& options) {
  ReadRequest request =
      comparable_request(options.data, stored.kernel, stored.training.contents, stored.reader);
  request.kept = options.keep_columns;
  request.usual_targets = false;
  if (request.options.targets.empty()) {
    request.options.targets = stored.model.target_names;
    request.may_lack.insert(stored.model.target_names.begin(), stored.model.target_names.end());
  }
  for (const std::string& name : request.kept) request.may_lack.erase(name);
  return request;
}

Inputs::Inputs(Run& run, const DataOptions& data, const std::optional<Path>& against,
               const std::optional<std::string>& expression)
    : run_(run),
      training_(run.job(), against ? columns_request(data, *against, expression)
                                   : training_request(data, expression)),
      kernel_(chosen_kernel(run.job(), expression, training_.schema())) {
  if (!against) return;
  DataOptions options = data;
  options.reader.vector_columns.clear();  // as they were resolved for the columns
  const Schema& columns = training_.schema();
  rows_.emplace(run.job(),
                comparable_request(options, kernel_, columns.contents, columns.settings));
}

ResultFile Inputs::output(const OutputOptions& options, const std::string& kind,
                          std::string settings) {
  std::vector<Path> files = training_.schema().files;
  if (rows_) std::ranges::copy(rows_->schema().files, std::back_inserter(files));
  return {run_.comm(), run_.output(options, std::move(files), std::move(settings)), kind};
}

Inputs::Sides Inputs::read() {
  Sides sides{run_.read(rows())};
  sides.targets = run_.incidental_targets(rows(), sides.rows);
  if (rows_) sides.against = run_.read(training_, "against");
  return sides;
}

}  // namespace gramtile
