#include "report/plot.hpp"

#include <fmt/format.h>

#include <cmath>

#include "report/colour.hpp"
#include "report/page.hpp"

namespace gramtile {
namespace {

constexpr double kLeft = 76;
constexpr double kTop = 10;
constexpr double kRight = 100;
constexpr double kBottom = 46;

std::string svg_text(double x, double y, std::string_view anchor, std::string_view text,
                     bool upright = false) {
  return fmt::format(
      R"svg(<text transform="translate({:.1f} {:.1f}){}" text-anchor="{}">{}</text>)svg", x, y,
      upright ? " rotate(-90)" : "", anchor, escaped(text));
}

/// Never in the middle of a UTF-8 character.
std::string shortened(const std::string& text, std::size_t length) {
  if (text.size() <= length) return text;
  while (length > 0 && (text[length] & 0xC0) == 0x80) --length;
  return text.substr(0, length) + "…";
}

}  // namespace

Scale Scale::around(std::string label, std::span<const double> values, bool from_zero) {
  double low = from_zero ? 0 : NAN;
  double high = low;
  for (const double value : values) {
    low = std::fmin(low, value);
    high = std::fmax(high, value);
  }
  if (std::isnan(low)) low = high = 0;
  const double margin =
      high - low > 1e-12 * std::abs(high) ? (high - low) / 30 : std::max(std::abs(high) / 10, 0.5);
  Scale scale{std::move(label), from_zero && low == 0 ? 0 : low - margin, high + margin};
  const double rough = (scale.high - scale.low) / 7;
  double step = std::pow(10, std::floor(std::log10(rough)));
  for (const double factor : {2.0, 2.5, 2.0}) step *= step < rough ? factor : 1;
  for (auto k = static_cast<Index>(std::ceil(scale.low / step));
       static_cast<double>(k) * step <= scale.high; ++k)
    scale.ticks.emplace_back(static_cast<double>(k) * step,
                             fmt::format("{:.6g}", static_cast<double>(k) * step));
  return scale;
}

Scale Scale::of_names(std::string label, std::span<const std::string> names) {
  Scale scale{std::move(label), -0.5, static_cast<double>(names.size()) - 0.5};
  const Index step = ceil_div(std::ssize(names), 15);
  for (Index k = 0; k < std::ssize(names); k += step)
    scale.ticks.emplace_back(
        k, shortened(names[k], std::max<std::size_t>(70 * step / names.size(), 6)));
  return scale;
}

Plot::Plot(Scale x, Scale y, double height, double width)
    : x_(std::move(x)), y_(std::move(y)), width_(width), height_(height) {}

double Plot::across(double x) const { return kLeft + width_ * x_.share(x); }
double Plot::down(double y) const { return kTop + height_ * (1 - y_.share(y)); }

void Plot::add_point(double x, double y, const std::string& colour, std::string_view title,
                     double radius, bool hollow) {
  if (std::isnan(x) || std::isnan(y)) return;
  marks_ += fmt::format(
      R"(<circle cx="{:.1f}" cy="{:.1f}" r="{}" fill="{}" {}="{}"><title>{}</title></circle>)",
      across(x), down(y), radius, hollow ? "#fff" : colour, hollow ? "stroke" : "opacity",
      hollow ? colour : ".75", escaped(shortened(std::string(title), 120)));
}

void Plot::add_bar(double left, double right, double y, std::string_view title) {
  if (std::isnan(y)) return;
  marks_ += fmt::format(
      R"(<rect x="{:.1f}" y="{:.1f}" width="{:.2f}" height="{:.1f}" fill="{}"><title>{}</title></rect>)",
      across(left), std::min(down(y), down(0)), across(right) - across(left),
      std::abs(down(0) - down(y)), class_colour(0), escaped(title));
}

void Plot::add_line(std::span<const double> xs, std::span<const double> ys,
                    const std::string& colour, bool dashed) {
  std::string points;
  for (std::size_t k = 0; k < xs.size(); ++k) {
    if (!std::isnan(ys[k])) points += fmt::format("{:.1f},{:.1f} ", across(xs[k]), down(ys[k]));
  }
  marks_ += fmt::format(
      R"(<polyline points="{}" fill="none" stroke="{}" stroke-width="1.5" stroke-dasharray="{}"/>)",
      points, colour, dashed ? "5 4" : "none");
}

void Plot::add_image(const Table& shares) {
  marks_ += fmt::format(
      R"(<image x="{}" y="{}" width="{}" height="{}" preserveAspectRatio="none" href="{}"/>)",
      kLeft, kTop, width_, height_, image_address(shares));
}

void Plot::add_ramp(const Scale& scale) {
  Table shares(64, 1);
  for (Index k = 0; k < shares.rows(); ++k) shares(k, 0) = 1 - static_cast<double>(k) / 63;
  const double left = kLeft + width_ + 12;
  marks_ += fmt::format(
      R"(<image x="{}" y="{}" width="14" height="{}" preserveAspectRatio="none" href="{}"/>)", left,
      kTop, height_, image_address(shares));
  for (const auto& [value, text] : scale.ticks)
    marks_ += svg_text(left + 18, kTop + height_ * (1 - scale.share(value)) + 4, "start", text);
  marks_ +=
      svg_text(left + kRight - 18, kTop + height_ / 2, "middle", shortened(scale.label, 50), true);
}

void Plot::add_key(std::span<const std::string> names) {
  for (Index k = 0; k < std::min(std::ssize(names), 2 * kClassColours + 1); ++k) {
    key_ += fmt::format(R"(<span class="key"><span style="color:{}">{}</span> {}</span>)",
                        class_colour(k), k / kClassColours == 1 ? "○" : "●",
                        k < 2 * kClassColours ? escaped(names[k]) : "others");
  }
}

std::string Plot::html() const {
  std::string svg = fmt::format(
      R"(<svg role="img" aria-label="{2} against {3}" width="{0}" viewBox="0 0 {0} {1}">)",
      kLeft + width_ + kRight, kTop + height_ + kBottom, escaped(y_.label), escaped(x_.label));
  for (const auto& [value, text] : x_.ticks) {
    svg += fmt::format(R"(<path d="M{:.1f} {}v5" stroke="#555"/>)", across(value), kTop + height_);
    svg += svg_text(across(value), kTop + height_ + 19, "middle", text);
  }
  for (const auto& [value, text] : y_.ticks) {
    svg += fmt::format(R"(<path d="M{} {:.1f}h{}" stroke="#e4e4e4"/>)", kLeft - 5, down(value),
                       width_ + 5);
    svg += svg_text(kLeft - 8, down(value) + 4, "end", text);
  }
  svg += svg_text(kLeft + width_ / 2, kTop + height_ + 40, "middle", shortened(x_.label, 80));
  svg += svg_text(14, kTop + height_ / 2, "middle",
                  shortened(y_.label, static_cast<std::size_t>(height_ / 7)), true);
  svg += fmt::format(R"(<rect x="{}" y="{}" width="{}" height="{}" fill="none" stroke="#555"/>)",
                     kLeft, kTop, width_, height_);
  return svg + marks_ + "</svg>\n<div>" + key_ + "</div>";
}

std::string histogram(const std::string& label, const std::string& counted_things,
                      std::span<const double> values) {
  const Scale scale = Scale::around(label, values);
  // Bins that held unequal numbers of whole values would show a pattern that is not there.
  const bool whole = std::ranges::all_of(
      values, [](double value) { return std::isnan(value) || value == std::floor(value); });
  const double width =
      whole ? std::ceil((scale.high - scale.low) / 50) : (scale.high - scale.low) / 50;
  const double first = whole ? std::ceil(scale.low) - 0.5 : scale.low;
  std::vector<double> counts(52);
  for (const double value : values) {
    if (std::isfinite(value))
      counts[static_cast<std::size_t>(std::clamp((value - first) / width, 0.0, 51.0))] += 1;
  }
  Plot plot(scale, Scale::around(counted_things, counts, true), 220);
  for (std::size_t k = 0; k < counts.size(); ++k) {
    const double left = first + width * static_cast<double>(k);
    if (counts[k] == 0) continue;
    plot.add_bar(std::max(left, scale.low), std::min(left + 0.94 * width, scale.high), counts[k],
                 fmt::format("{:.4g} to {:.4g}: {}", left, left + width, counts[k]));
  }
  return plot.html();
}

std::string bar_chart(const std::string& label, std::span<const std::string> names,
                      const std::string& value_label, std::span<const double> values) {
  Plot plot(Scale::of_names(label, names), Scale::around(value_label, values, true), 220);
  for (std::size_t k = 0; k < names.size(); ++k) {
    plot.add_bar(static_cast<double>(k) - 0.4, static_cast<double>(k) + 0.4, values[k],
                 fmt::format("{}: {:.4g}", names[k], values[k]));
  }
  return plot.html();
}

}  // namespace gramtile
