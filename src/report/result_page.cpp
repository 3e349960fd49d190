#include "report/result_page.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>
#include <nlohmann/json.hpp>

#include "core/errors.hpp"
#include "core/text.hpp"
#include "report/figures.hpp"
#include "store/result_file.hpp"

namespace gramtile {
namespace {

using StoredSummary = nlohmann::ordered_json;

struct Kind {
  const char* title;
  void (*add_figures)(Page&, const Hdf5File&);
};

std::string shown(const StoredSummary& value) {
  if (value.is_number_float()) return fmt::format("{:.4g}", value.get<double>());
  if (value.is_number()) return with_commas(value.get<Index>());
  if (!value.is_structured()) return value.is_string() ? value.get<std::string>() : value.dump();
  std::vector<std::string> parts;
  for (const auto& item : value.items())
    parts.push_back((value.is_object() ? item.key() + " " : "") + shown(item.value()));
  return join(parts);
}

Page::Facts facts_of(const StoredSummary& summary,
                     const std::vector<std::pair<const char*, const char*>>& keys) {
  Page::Facts facts;
  for (const auto& [key, name] : keys) {
    if (summary.contains(key)) facts.emplace_back(name, shown(summary[key]));
  }
  return facts;
}

}  // namespace

Table read_columns(const Hdf5File& file, const std::string& array, Range wanted, Index most_rows) {
  const Index rows = file.shape(array)[0];
  const Index width = file.row_size(array);
  const std::vector<Index> picked = evenly_spaced(std::min(rows, most_rows), rows);
  Table values(std::ssize(picked), wanted.size());
  Range held;
  Buffer<double> band;
  for (Index k = 0; k < values.rows(); ++k) {
    if (!held.contains(picked[k]))
      band = file.read<double>(array, held = Range{0, rows}.window(picked[k], 1 + 65536 / width));
    std::copy_n(&band[(picked[k] - held.begin) * width + wanted.begin], wanted.size(),
                values.row(k).begin());
  }
  return values;
}

std::string sampling_note(Index shown, Index all, std::string_view things) {
  return shown < all ? fmt::format("It shows {} of the {} {}, evenly spread. ", with_commas(shown),
                                   with_commas(all), things)
                     : "";
}

std::string result_page(const Hdf5File& file) {
  const std::map<std::string, Kind> kinds{{"gram", {"Gram matrix", add_gram_figures}},
                                          {"pca", {"Principal components", add_pca_figures}},
                                          {"cv", {"Cross-validation", add_cv_figures}},
                                          {"model", {"Model", add_model_figures}},
                                          {"prediction", {"Predictions", add_prediction_figures}},
                                          {"features", {"Features", add_size_figures}},
                                          {"dataset", {"Data set", add_size_figures}}};
  const Kind& kind = kinds.at(result_kind(file));
  const auto summary = StoredSummary::parse(file.text_attribute("/", "summary"));
  Page page(fmt::format("{}: {}", kind.title, file.path().filename().string()));
  page.add_facts("", facts_of(summary, {{"n", "samples"},
                                        {"screened", "screened"},
                                        {"kernel", "kernel"},
                                        {"task", "task"},
                                        {"targets", "targets"},
                                        {"learner", "learner"},
                                        {"alpha", "alpha"},
                                        {"C", "C"},
                                        {"estimate", "estimate"},
                                        {"metrics", "metrics"},
                                        {"metrics_std_folds", "sd over folds"},
                                        {"features", "features"}}));
  kind.add_figures(page, file);

  Page::Facts run = facts_of(summary, {{"skipped", "invalid samples"},
                                       {"solver", "solver"},
                                       {"residual", "residual"},
                                       {"ranks", "ranks"},
                                       {"seconds", "seconds"}});
  for (const char* name : {"command", "created", "version"})
    run.emplace_back(name, file.text_attribute("/", name));
  page.add_facts("How it was made", run);
  Page::Facts arrays;
  for (const std::string& name : file.arrays()) {
    if (name.starts_with("/training/") || name.starts_with("/samples/") ||
        name.starts_with("/columns/"))
      continue;
    arrays.emplace_back(name, fmt::format("{}", fmt::join(file.shape(name), " × ")));
  }
  page.add_facts("Arrays", arrays);
  return page.html();
}

}  // namespace gramtile
