#pragma once

#include <memory>
#include <string>
#include <vector>

#include <optional>
#include <span>
#include "core/file.hpp"

namespace gramtile {

/// A file on disk, or one in an archive.
struct InputFile {
  Path path;
  std::string member;  ///< Its name in the archive at `path`, if it is in one.
  std::shared_ptr<const std::string> content;  ///< A small member, kept from listing the archive.

  /// For messages.
  [[nodiscard]] std::string name() const {
    return member.empty() ? path.string() : path.string() + "/" + member;
  }
  /// The name that tells its format: in lower case, and without a last `.gz`.
  [[nodiscard]] std::string plain_name() const;
};

/// What DATA names: one file, or the files of a folder or an archive.
struct Input {
  std::string name;
  std::vector<InputFile> files;  ///< In natural order, without hidden ones.
  bool container = false;
  std::string array;  ///< The `/path` of `FILE.h5:/path`.
};

Input find_input(const Path& path);

/// The files of `input` whose names end so, of those that are the fewest levels down.
std::vector<InputFile> shallowest(const Input& input, std::string_view ending);
/// The first of them.
std::optional<InputFile> find_file(const Input& input, std::string_view ending);
/// For a format that is a folder with one file whose name ends in `marker`: the files that start as
/// that one does, and end in one of `endings`.
std::vector<InputFile> gather_around(const Input& input, std::string_view marker,
                                     std::span<const std::string_view> endings);

}  // namespace gramtile
