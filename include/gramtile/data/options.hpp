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
  std::string vertex_labels = "given";  ///< Or `degree`, `none`, or a GraphML or JSON attribute.
  std::string edge_labels = "given";    ///< Or `none`, or such an attribute.
  /// Some of `element`, `charge`, `hydrogens`, `aromatic` and `ring`.
  std::vector<std::string> atom_labels{"element", "charge"};
  std::optional<std::string> id_column;
  std::optional<std::string> smiles_column;
  std::optional<std::string> string_column;
  std::vector<std::string> vector_columns;  ///< Names, or ranges such as `a:c`.
};

/// Which samples to read, and which of their values to learn.
struct DataOptions {
  std::filesystem::path path;
  std::optional<std::string> format;
  ReaderOptions reader;
  std::vector<std::string> targets;
  Task task = Task::automatic;
  bool skip_invalid = false;
  std::optional<std::int64_t> head;    ///< Only the first so many samples.
  std::optional<std::int64_t> sample;  ///< Only so many, drawn by `seed`.
  std::uint64_t seed = 0;
};

}  // namespace gramtile
