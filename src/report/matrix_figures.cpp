// Results that describe the data: its Gram matrix, its components, its sizes.
#include <fmt/format.h>

#include <cmath>

#include "data/stored_targets.hpp"
#include "data/targets.hpp"
#include "linalg/dense.hpp"
#include "report/colour.hpp"
#include "report/figures.hpp"
#include "report/plot.hpp"

namespace gramtile {
namespace {

constexpr Index kMostCellsAcross = 480;

/// Missing values come last.
std::vector<Index> order_by_target(const Targets& targets, Index n) {
  std::vector<Index> order = indices({0, n});
  if (targets.count() == 0) return order;
  std::ranges::stable_sort(order, {},
                           [&](Index i) { return std::fmin(targets.values(i, 0), HUGE_VAL); });
  return order;
}

/// From 0 to the number of samples, with each class named at its middle.
Scale sample_axis(const std::string& side, const Targets& targets, Index n,
                  std::vector<double>& borders) {
  const std::string label = targets.count() > 0
                                ? fmt::format("{}, ordered by {}", side, targets.names[0])
                                : side + ", in input order";
  Scale scale = Scale::around(label, std::array{static_cast<double>(n)}, true);
  scale.high = static_cast<double>(n);
  std::erase_if(scale.ticks, [&](const auto& tick) { return tick.first > scale.high; });
  if (targets.classes.empty()) return scale;
  scale.ticks.clear();
  const Table first = targets.values.pick_columns(std::array<Index, 1>{});
  double start = 0;
  for (std::size_t k = 0; k < targets.classes.size(); ++k) {
    const auto count =
        static_cast<double>(std::ranges::count(first.values(), static_cast<double>(k)));
    if (count > 0 &&
        (scale.ticks.empty() || start + count / 2 - scale.ticks.back().first > scale.high / 16))
      scale.ticks.emplace_back(start + count / 2, targets.classes[k].substr(0, 8));
    borders.push_back(start += count);
  }
  return scale;
}

struct Points {
  std::span<const double> x;
  std::span<const double> y;
  std::vector<std::string> ids;
  double radius;

  void draw(Plot& plot, Index k, const Targets& targets, const std::string& colour,
            bool hollow = false) const {
    plot.add_point(x[k], y[k], colour,
                   ids[k] + (targets.count() > 0 ? ": " + targets.text(k, 0) : ""), radius, hollow);
  }
};

void add_by_value(Plot& plot, const Points& points, const Targets& targets) {
  if (targets.count() == 0) {
    for (Index k = 0; k < std::ssize(points.ids); ++k)
      points.draw(plot, k, targets, class_colour(0));
    return;
  }
  const Table first = targets.values.pick_columns(std::array<Index, 1>{});
  const Scale colours = Scale::around(targets.names[0], first.values());
  for (Index k = 0; k < first.rows(); ++k)
    points.draw(
        plot, k, targets,
        std::isnan(first(k, 0)) ? class_colour(-1) : ramp_colour(colours.share(first(k, 0))));
  plot.add_ramp(colours);
}

void add_by_class(Plot& plot, const Points& points, const Targets& targets) {
  const auto class_of = [&](Index k) {
    return static_cast<Index>(std::fmax(targets.values(k, 0), -1));
  };
  std::vector<Index> order = indices({0, std::ssize(points.ids)});
  std::vector<Index> sizes(targets.classes.size() + 1);
  for (const Index k : order) ++sizes[class_of(k) + 1];
  // Rare classes are drawn last, or the common ones would hide them.
  std::ranges::stable_sort(
      order, {}, [&](Index k) { return 10 * sizes[class_of(k) + 1] < std::ssize(order); });
  for (const Index k : order)
    points.draw(plot, k, targets, class_colour(class_of(k)), class_of(k) / kClassColours == 1);
  plot.add_key(targets.classes);
}

}  // namespace

void add_gram_figures(Page& page, const Hdf5File& file) {
  const std::vector<Index> shape = file.shape("/K", 2);
  const Targets targets = read_targets(file);
  const bool square = file.text_attribute("/", "column_fingerprint") ==
                      file.text_attribute("/", "data_fingerprint");
  const std::string what =
      file.text_attribute("/", "values") == "distance" ? "distance" : "kernel value";
  const std::vector<Index> rows =
      pick(order_by_target(targets, shape[0]),
           evenly_spaced(std::min(shape[0], kMostCellsAcross), shape[0]));
  const std::vector<Index> columns =
      square ? rows : evenly_spaced(std::min(shape[1], kMostCellsAcross), shape[1]);
  Table cells(std::ssize(rows), std::ssize(columns));
  std::vector<double> values;
  for (Index i = 0; i < cells.rows(); ++i) {
    std::ranges::copy(pick(file.read<double>("/K", Range{rows[i], rows[i] + 1}), columns),
                      cells.row(i).begin());
    for (Index j = 0; j < cells.columns(); ++j) {
      if (!square || i != j || shape[0] == 1) values.push_back(cells(i, j));
    }
  }
  // A few large graphs would otherwise leave all others one colour.
  std::ranges::sort(values);
  const Scale colours =
      Scale::around(what, std::array{values[0], values[values.size() * 99 / 100]});
  for (double& cell : cells.values()) cell = colours.share(cell);

  std::vector<double> borders;
  const Scale across = sample_axis("columns", square ? targets : Targets(), shape[1], borders);
  borders.clear();
  Scale down = sample_axis("rows", targets, shape[0], borders);
  std::swap(down.low, down.high);
  Plot plot(across, down, 520, 520);
  plot.add_image(cells);
  for (const double border : borders) {
    if (border >= down.low || std::ssize(borders) > 2 * kClassColours) break;
    plot.add_line(std::array{0.0, across.high}, std::array{border, border}, "#fff");
    if (square) plot.add_line(std::array{border, border}, std::array{0.0, down.low}, "#fff");
  }
  plot.add_ramp(colours);
  const std::string note = sampling_note(cells.rows(), shape[0], "rows") +
                           sampling_note(cells.columns(), shape[1], "columns");
  page.add_figure("Heat map", plot.html(),
                  note + "The largest 1% of the values share the lightest colour.");
  page.add_figure("Values", histogram(what, "pairs", values),
                  square ? "Of the same samples, each with the others." : "Of the same samples.");
}

void add_pca_figures(Page& page, const Hdf5File& file) {
  Buffer<double> percents = file.read<double>("/explained_variance_ratio");
  for (double& percent : percents) percent *= 100;
  const Index n = file.shape("/scores")[0];
  const Table scores = transpose(
      read_columns(file, "/scores", Range{0, std::ssize(percents)}.window(0, 2), kMostPointsShown));
  const std::vector<Index> samples = evenly_spaced(scores.columns(), n);
  const Targets targets = read_targets(file).pick_rows(samples);
  const std::vector<double> positions(samples.begin(), samples.end());
  const auto axis = [&](Index j) {
    return Scale::around(fmt::format("PC{} ({:.1f}% of the variance)", j + 1, percents[j]),
                         scores.row(j));
  };
  const bool flat = scores.rows() == 1;
  Plot plot(axis(0), flat ? Scale::around("sample", positions) : axis(1), 460);
  const Points points{scores.row(0), flat ? std::span(positions) : scores.row(1),
                      pick(file.read_text("/ids"), samples), n > 2000 ? 2 : 3.5};
  (targets.classes.empty() ? add_by_value : add_by_class)(plot, points, targets);
  page.add_figure(targets.count() > 0 ? "Samples, by " + targets.names[0] : "Samples", plot.html(),
                  sampling_note(scores.columns(), n, "samples") + "Point at one for its id.");

  percents.resize(std::min<std::size_t>(percents.size(), 100));
  std::vector<std::string> numbers;
  while (numbers.size() < percents.size()) numbers.push_back(std::to_string(numbers.size() + 1));
  page.add_figure("Spectrum", bar_chart("component", numbers, "% of the variance", percents));
}

void add_size_figures(Page& page, const Hdf5File& file) {
  if (file.has("/indptr")) {
    const std::vector<Index> sizes = sizes_of(file.read<Index>("/indptr"));
    return page.add_figure("Sparsity", histogram("features in a sample", "samples",
                                                 std::vector<double>(sizes.begin(), sizes.end())));
  }
  bool shown = false;
  for (const auto& [array, label] :
       {std::pair{"vertex", "vertices"}, std::pair{"string", "bytes in the string"},
        std::pair{"vector", "entries that are not zero"}}) {
    const Buffer<double> sizes = file.read<double>(fmt::format("/samples/{}_counts", array));
    if (std::ranges::max(sizes) == 0 && (shown || std::string_view(array) != "vector")) continue;
    page.add_figure("Sizes", histogram(label, "samples", sizes));
    shown = true;
  }
}

}  // namespace gramtile
