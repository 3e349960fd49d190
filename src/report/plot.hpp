#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/table.hpp"

namespace gramtile {

/// One axis of a plot. All its text is plain.
struct Scale {
  std::string label;
  double low = 0;
  double high = 1;
  std::vector<std::pair<double, std::string>> ticks;

  /// Around the finite ones of these values, with round ticks.
  static Scale around(std::string label, std::span<const double> values, bool from_zero = false);
  /// A place for each name, at 0, 1, 2, ...
  static Scale of_names(std::string label, std::span<const std::string> names);

  [[nodiscard]] double share(double value) const { return (value - low) / (high - low); }
};

/// An SVG drawing between two axes. Titles show on hover.
class Plot {
 public:
  Plot(Scale x, Scale y, double height = 300, double width = 620);

  void add_point(double x, double y, const std::string& colour, std::string_view title,
                 double radius = 3, bool hollow = false);
  /// From the height of 0.
  void add_bar(double left, double right, double y, std::string_view title);
  void add_line(std::span<const double> xs, std::span<const double> ys, const std::string& colour,
                bool dashed = false);
  /// Fills the plot with the colours of these shares.
  void add_image(const Table& shares);
  /// A key to `ramp`, at the right.
  void add_ramp(const Scale& scale);
  /// A key to `class_colour`, underneath.
  void add_key(std::span<const std::string> names);

  [[nodiscard]] std::string html() const;

 private:
  [[nodiscard]] double across(double x) const;
  [[nodiscard]] double down(double y) const;

  Scale x_;
  Scale y_;
  double width_;
  double height_;
  std::string marks_;
  std::string key_;
};

/// Of the finite values.
std::string histogram(const std::string& label, const std::string& counted_things,
                      std::span<const double> values);
std::string bar_chart(const std::string& label, std::span<const std::string> names,
                      const std::string& value_label, std::span<const double> values);

}  // namespace gramtile
