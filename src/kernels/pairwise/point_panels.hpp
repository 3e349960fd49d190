#pragma once

#include "core/packing.hpp"

namespace gramtile {

inline constexpr Index kAbreast = 8;

/// A packed point set. Each panel holds `kAbreast` points: a line of their tags, a line for each
/// coordinate, and a line for each weight. Points that only fill a panel have no weight.
struct PointPanels {
  struct Shape {
    Index points;
    Index copies;  ///< 2 if the set is mirrored.
    Index dimension;
    Index depth;

    [[nodiscard]] Index panel_size() const { return (1 + dimension + depth) * kAbreast; }
    [[nodiscard]] Index offset(Index point) const {
      return point / kAbreast * panel_size() + point % kAbreast;
    }
  };

  explicit PointPanels(Packed bytes)
      : shape(unpack<Shape>(bytes)[0]), values(unpack<double>(bytes).data()) {}

  [[nodiscard]] const double* at(Index point) const { return values + shape.offset(point); }

  Shape shape;
  const double* values;
};

}  // namespace gramtile
