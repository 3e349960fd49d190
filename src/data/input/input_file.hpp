#pragma once

#include <memory>
#include <string>
#include <vector>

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

}  // namespace gramtile
