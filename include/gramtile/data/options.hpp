#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace gramtile {

enum class Task { automatic, regression, classification };

/// How records become samples. A model keeps these, and reads new data in the same way.
struct ReaderOptions {
  std::string vertex_labels = "given";  ///< Or `degree`, or `none`.
  std::string edge_labels = "given";    ///< Or `none`.
};

/// Which samples to read, and which of their values to learn.
struct DataOptions {
  std::filesystem::path path;
  std::optional<std::string> format;
  ReaderOptions reader;
  std::vector<std::string> targets;
  Task task = Task::automatic;
  std::optional<std::int64_t> head;    ///< Only the first so many samples.
  std::optional<std::int64_t> sample;  ///< Only so many, drawn by `seed`.
  std::uint64_t seed = 0;
};

}  // namespace gramtile
