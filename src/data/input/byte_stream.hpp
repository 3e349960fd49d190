#pragma once

#include <functional>
#include <span>
#include <string>

#include "data/input/input_file.hpp"

namespace gramtile {

/// Fills the start of a buffer with the next bytes, and returns how many: 0 only at the end.
using ByteStream = std::function<Index(std::span<char>)>;

/// The content of a file, out of its archive and gunzipped.
ByteStream open_bytes(const InputFile& file);

/// Up to `most` bytes; fewer only at the end.
std::string read_bytes(const ByteStream& stream, Index most);

/// The first `count` bytes of a stream, which it then gives again.
std::string peek_bytes(ByteStream& stream, Index count);

bool is_gzip(std::string_view start);

/// Refuses an archive, or gzipped file, that gives `bytes` from too few.
void require_ordinary_expansion(const Path& path, double bytes);

}  // namespace gramtile
