// Results that describe a model: its choice, its coefficients, its predictions.
#include <fmt/format.h>

#include <cmath>

#include "core/text.hpp"
#include "data/stored_targets.hpp"
#include "learn/metrics.hpp"
#include "learn/stored_model.hpp"
#include "linalg/dense.hpp"
#include "report/colour.hpp"
#include "report/figures.hpp"
#include "report/plot.hpp"

namespace gramtile {
namespace {

constexpr Index kMostValuesCounted = 1000000;

void add_candidate_scores(Page& page, const Hdf5File& file) {
  const std::vector<std::string> candidates = file.read_text("/candidates");
  const Table folds =
      read_columns(file, "/candidate_scores", {0, file.row_size("/candidate_scores")});
  const std::string metric = file.text_attribute("/candidate_scores", "metric");
  const Index best = file.integer_attribute("/candidate_scores", "best");
  const auto kernel_of = [](const std::string& candidate) {
    return candidate.substr(0, candidate.rfind(';'));
  };
  std::vector<std::string> values;
  for (const std::string& candidate : candidates) {
    if (kernel_of(candidate) == kernel_of(candidates[0]))
      values.push_back(candidate.substr(candidate.rfind('=') + 1));
  }
  const Index each = std::ssize(values);
  std::vector<double> means;
  for (Index k = 0; k < folds.rows(); ++k) means.push_back(defined_mean(folds.row(k)));
  const std::string regulariser = candidates[0].substr(candidates[0].rfind(' ') + 1);
  Plot plot(Scale::of_names(regulariser.substr(0, regulariser.find('=')), values),
            Scale::around("mean " + metric, means));
  const std::vector<Index> places = indices({0, each});
  std::vector<std::string> kernels;
  for (Index first = 0; first + each <= folds.rows() && first < kMostPointsShown; first += each) {
    const Index number = first / each;
    const bool hollow = number / kClassColours == 1;
    kernels.push_back(kernel_of(candidates[first]));
    plot.add_line(std::vector<double>(places.begin(), places.end()),
                  slice(means, {first, first + each}), class_colour(number), hollow);
    for (Index k = first; k < first + each; ++k) {
      plot.add_point(static_cast<double>(k - first), means[k], class_colour(number),
                     fmt::format("{:.4g}: {}", means[k], candidates[k]), k == best ? 7 : 3.5,
                     hollow);
    }
  }
  plot.add_key(kernels);
  page.add_figure("Candidates", plot.html(), "The large point is the best: " + candidates.at(best));
}

void add_predicted_against_true(Page& page, const Hdf5File& file, const Targets& targets,
                                const Table& outputs, Index target) {
  const std::vector<std::string> ids = file.read_text("/fold_ids");
  std::vector<Index> rows = indices({0, outputs.rows()});
  std::erase_if(rows, [&](Index i) { return std::isnan(outputs(i, target)); });
  const std::vector<Index> shown =
      pick(rows, evenly_spaced(std::min(std::ssize(rows), kMostPointsShown / 2), std::ssize(rows)));
  std::vector<double> both;
  for (const Index i : shown)
    both.insert(both.end(), {targets.values(i, target), outputs(i, target)});
  const Scale truth = Scale::around("true " + targets.names[target], both);
  Plot plot(truth, Scale::around("predicted " + targets.names[target], both), 460, 460);
  plot.add_line(std::array{truth.low, truth.high}, std::array{truth.low, truth.high}, "#555", true);
  for (const Index i : shown)
    plot.add_point(targets.values(i, target), outputs(i, target), class_colour(0), ids[i],
                   shown.size() > 2000 ? 1.8 : 2.8);
  page.add_figure("Predicted against true: " + targets.names[target], plot.html(),
                  sampling_note(std::ssize(shown), std::ssize(rows), "samples") +
                      "Each is predicted by a model that did not see it.");
}

void add_confusion(Page& page, const Model& model, const Targets& targets, const Table& outputs,
                   Index target) {
  constexpr Index kMostClasses = 40;
  const Range classes = Range{0, std::ssize(model.classes)}.window(0, kMostClasses);
  Table counts(classes.end, classes.end);
  for (Index i = 0; i < outputs.rows(); ++i) {
    if (std::isnan(outputs(i, model.outputs_of(target).begin))) continue;
    const auto truth = static_cast<Index>(targets.values(i, target));
    const Index chosen = model.choose_class(outputs.row(i), target);
    if (classes.contains(truth) && classes.contains(chosen)) counts(truth, chosen) += 1;
  }
  std::string html = R"(<table class="counts"><tr><th>true ↓ predicted →</th>)";
  for (const std::string& name : slice(model.classes, classes))
    html += "<th>" + escaped(name) + "</th>";
  for (Index i = 0; i < classes.end; ++i) {
    html += "</tr>\n<tr><th>" + escaped(model.classes[i]) + "</th>";
    const double total = std::max(std::reduce(counts.row(i).begin(), counts.row(i).end()), 1.0);
    for (const double count : counts.row(i)) {
      html += fmt::format(R"(<td style="background:{};color:{}">{}</td>)",
                          ramp_colour(count / total), count / total < 0.5 ? "#fff" : "#000", count);
    }
  }
  page.add_figure(
      "Confusion matrix: " + targets.names[target], html + "</tr></table>",
      std::string(classes.end < std::ssize(model.classes) ? "Of the first 40 classes. " : "") +
          "Each sample is predicted by a model that did not see it. The lighter a cell, the "
          "greater its share of its row.");
}

void add_histograms(Page& page, const Hdf5File& file, const std::string& array,
                    const std::string& what) {
  if (!file.has(array)) return;
  const std::vector<std::string> names = file.read_text("/output_names");
  const Table values = transpose(read_columns(
      file, array, Range{0, std::ssize(names)}.window(0, kMostTargetsShown), kMostValuesCounted));
  for (Index j = 0; j < values.rows(); ++j) {
    page.add_figure(fmt::format("{}: {}", names[j], what),
                    histogram(what, "samples", values.row(j)),
                    sampling_note(values.columns(), file.shape(array)[0], "samples"));
  }
}

void add_class_counts(Page& page, const Hdf5File& file) {
  const std::vector<std::string> targets = file.read_text("/target_names");
  std::vector<std::string> classes = file.read_text("/classes");
  classes.resize(std::min<std::size_t>(classes.size(), 100));
  const Range rows =
      Range{0, file.shape("/class")[0]}.window(0, kMostValuesCounted / std::ssize(targets));
  const std::vector<std::string> chosen = file.read_text("/class", rows);
  for (Index target = 0; target < std::min(std::ssize(targets), kMostTargetsShown); ++target) {
    std::vector<double> counts(classes.size() + 1);
    for (Index i = 0; i < rows.end; ++i)
      counts[std::ranges::find(classes, chosen[i * std::ssize(targets) + target]) -
             classes.begin()] += 1;
    counts.pop_back();
    page.add_figure(
        targets[target] + ": predicted classes", bar_chart("class", classes, "samples", counts),
        rows.end < file.shape("/class")[0] ? "Of the first " + counted(rows.end, "row") : "");
  }
}

/// Vectors whose length is a square are taken for images, and others are drawn as lines.
void add_denoised(Page& page, const Hdf5File& file) {
  constexpr Index kShown = 10;
  const Index length = file.row_size("/denoised");
  const std::array tables{read_columns(file, "/input", {0, length}, kShown),
                          read_columns(file, "/denoised", {0, length}, kShown)};
  const Scale scale = Scale::around("value", tables[1].values());
  const auto side = static_cast<Index>(std::sqrt(length));
  if (side * side != length || side < 4 || side > 256) {
    const std::vector<Index> shown = evenly_spaced(std::min(length, kMostPointsShown), length);
    const std::vector<double> places(shown.begin(), shown.end());
    Plot plot(Scale::around("coordinate", places), Scale::around("value", tables[0].values()));
    for (const Index k : {0, 1})
      plot.add_line(places, pick(tables[k].row(0), shown), class_colour(k));
    plot.add_key(std::array<std::string, 2>{"before", "after"});
    return page.add_figure("The first sample, before and after", plot.html());
  }
  std::string html =
      R"(<svg role="img" aria-label="images before and after" width="740" viewBox="0 0 740 140">)";
  for (const Index k : {0, 1}) {
    html += fmt::format(R"(<text y="{}">{}</text>)", 38 + 70 * k, k == 0 ? "before" : "after");
    for (Index i = 0; i < tables[k].rows(); ++i) {
      Table image(side, side);
      std::ranges::transform(tables[k].row(i), image.values().begin(),
                             [&](double value) { return scale.share(value); });
      html += fmt::format(R"(<image x="{}" y="{}" width="64" height="64" href="{}"/>)", 56 + 68 * i,
                          70 * k, image_address(image, true));
    }
  }
  page.add_figure("Before and after", html + "</svg>",
                  sampling_note(tables[0].rows(), file.shape("/denoised")[0], "samples") +
                      "Larger values are darker.");
}

}  // namespace

void add_cv_figures(Page& page, const Hdf5File& file) {
  add_candidate_scores(page, file);
  const Model model = read_outputs(file);
  const Targets targets = read_targets(file);
  const Table outputs = read_columns(file, "/out_of_fold", {0, std::ssize(model.outputs)});
  for (Index target = 0; target < std::min(targets.count(), kMostTargetsShown); ++target) {
    if (model.kind == Model::Kind::regression) {
      add_predicted_against_true(page, file, targets, outputs, target);
    } else {
      add_confusion(page, model, targets, outputs, target);
    }
  }
}

void add_model_figures(Page& page, const Hdf5File& file) {
  add_histograms(page, file, "/dual_coef", "dual coefficient");
}

void add_prediction_figures(Page& page, const Hdf5File& file) {
  if (file.has("/denoised")) return add_denoised(page, file);
  if (file.has("/class")) add_class_counts(page, file);
  add_histograms(page, file, "/prediction", "prediction");
  add_histograms(page, file, file.has("/probability") ? "/probability" : "/decision",
                 file.has("/probability") ? "probability" : "decision value");
  add_histograms(page, file, "/scores", "score");
  add_histograms(page, file, "/std", "standard deviation");

  const Range first = Range{0, file.shape("/ids")[0]}.window(0, 20);
  const std::string array = file.has("/prediction") ? "/prediction"
                            : file.has("/decision") ? "/decision"
                                                    : "/scores";
  const Buffer<double> values = file.read<double>(array, first);
  Page::Facts rows;
  for (const std::string& id : file.read_text("/ids", first)) {
    const double value = values[rows.size() * file.row_size(array)];
    rows.emplace_back(id, std::isnan(value) ? "invalid" : fmt::format("{:.5g}", value));
  }
  page.add_facts("The first rows: " + file.read_text("/output_names")[0], rows);
}

}  // namespace gramtile
