// Zip and tar archives. Members are only ever read into memory, so their paths lead nowhere.
#pragma once

#include <vector>

#include "data/input/byte_stream.hpp"

namespace gramtile {

bool is_archive(const Path& path);

/// Its regular files.
std::vector<InputFile> list_archive(const Path& path);

ByteStream open_member(const InputFile& file);

}  // namespace gramtile
