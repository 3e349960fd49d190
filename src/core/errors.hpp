#pragma once

#include <fmt/format.h>

#include <utility>

#include "gramtile/core/error.hpp"

namespace gramtile {

inline constexpr const char* kOutOfMemory = "out of memory; use more nodes, or fewer samples";

/// Wrong usage, bad input or a job that cannot fit. Name the cause, the place and what to try.
template <class... Args>
[[noreturn]] void refuse(fmt::format_string<Args...> format, Args&&... args) {
  throw Error(Error::Kind::refusal, fmt::format(format, std::forward<Args>(args)...));
}

/// Something went wrong while running.
template <class... Args>
[[noreturn]] void fail(fmt::format_string<Args...> format, Args&&... args) {
  throw Error(Error::Kind::failure, fmt::format(format, std::forward<Args>(args)...));
}

}  // namespace gramtile
