#pragma once

#include <cstdint>
#include <string>
#include <type_traits>
#include <vector>

#include "core/index.hpp"

namespace gramtile {

enum class Element { float64, float32, int64, uint8, text };

/// For text, of a pointer to it.
constexpr Index element_bytes(Element type) {
  if (type == Element::uint8) return 1;
  return type == Element::float32 ? 4 : 8;
}

template <class T>
constexpr Element element_of() {
  if constexpr (std::is_same_v<T, double>) {
    return Element::float64;
  } else if constexpr (std::is_same_v<T, float>) {
    return Element::float32;
  } else if constexpr (std::is_same_v<T, Index>) {
    return Element::int64;
  } else if constexpr (std::is_same_v<T, char>) {
    return Element::uint8;
  } else {
    static_assert(std::is_same_v<T, std::string>);
    return Element::text;
  }
}

/// The row-major elements of a container that outlives this view.
struct Elements {
  template <class Container>
  Elements(const Container& values)  // NOLINT(google-explicit-constructor)
      : type(element_of<typename Container::value_type>()),
        data(values.data()),
        count(std::ssize(values)) {}

  Element type;
  const void* data;
  Index count;
};

struct Axis {
  std::string name;
  Index size = 0;
};
using Axes = std::vector<Axis>;

}  // namespace gramtile
