#pragma once

#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "data/parsing/reader.hpp"

namespace gramtile {

/// A format that DATA may be in.
struct Format {
  std::string name;
  /// How the names of its files end, in lower case.
  std::vector<std::string> endings;
  /// Whether a file of another name is in it, by its first lines; may be empty.
  std::function<bool(std::string_view start)> recognises;
  /// For a format that is a whole folder: the files that it would read, if any; else empty.
  std::function<std::vector<InputFile>(const Input&)> gather;
  bool has_label_keys = false;     ///< Takes an attribute's name for `--vertex-labels`.
  bool builds_from_cells = false;  ///< Takes `--vector-columns` and `--string-column`.
  /// `input` holds just the files of this data set. Collective.
  std::function<std::unique_ptr<Reader>(Job&, const Input& input, const ReadRequest&)> open;
};

std::vector<std::string> format_names();

template <class FormatReader>
std::unique_ptr<Reader> open_as(Job& job, const Input& input, const ReadRequest& request) {
  return std::make_unique<FormatReader>(job, input, request);
}

/// Finds the data and its format, and returns that format's name and reader. Collective.
std::pair<std::string, std::unique_ptr<Reader>> open_reader(Job& job, const ReadRequest& request);

/// Whether the names of some format's files end so.
bool is_format_ending(const std::string& name);

}  // namespace gramtile
