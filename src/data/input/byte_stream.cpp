#include "data/input/byte_stream.hpp"

#include <zlib.h>

#include <cstring>

#include "core/errors.hpp"
#include "core/text.hpp"
#include "data/input/archive.hpp"

namespace gramtile {
namespace {

constexpr Index kChunkBytes = Index{64} << 10;

/// With zlib, since libarchive's own filter does not check the checksum.
class Gunzip {
 public:
  Gunzip(ByteStream source, std::string name) : source_(std::move(source)), name_(std::move(name)) {
    constexpr int kGzipWindow = 16 + MAX_WBITS;
    if (inflateInit2(&state_, kGzipWindow) != Z_OK) throw std::bad_alloc();
  }
  ~Gunzip() { inflateEnd(&state_); }
  Gunzip(const Gunzip&) = delete;
  Gunzip& operator=(const Gunzip&) = delete;

  Index read(std::span<char> bytes) {
    const auto wanted = static_cast<uInt>(std::min<Index>(std::ssize(bytes), kChunkBytes));
    state_.next_out = reinterpret_cast<Bytef*>(bytes.data());
    state_.avail_out = wanted;
    while (state_.avail_out == wanted && refill()) {
      // Several gzip files joined end to end are one.
      if (std::exchange(ended_, false)) inflateReset(&state_);
      const int status = inflate(&state_, Z_NO_FLUSH);
      ended_ = status == Z_STREAM_END;
      if (!ended_ && status != Z_OK) {
        refuse("{} is damaged: {}", name_, state_.msg != nullptr ? state_.msg : "it is cut short");
      }
    }
    return wanted - state_.avail_out;
  }

 private:
  bool refill() {
    if (state_.avail_in > 0) return true;
    state_.next_in = reinterpret_cast<Bytef*>(input_.data());
    state_.avail_in = static_cast<uInt>(source_(input_));
    return state_.avail_in > 0 || !ended_;
  }

  ByteStream source_;
  std::string name_;
  std::string input_ = std::string(kChunkBytes, '\0');
  z_stream state_{};
  bool ended_ = false;
};

ByteStream file_bytes(const Path& path) {
  const auto file = std::make_shared<File>(path, File::Mode::read);
  return [file, rest = Range{0, file->size()}](std::span<char> bytes) mutable {
    const Index count = std::min(std::ssize(bytes), rest.size());
    file->read(std::exchange(rest.begin, rest.begin + count), bytes.first(count));
    return count;
  };
}

/// `start`, and then `rest` if there is one.
ByteStream prefixed(std::shared_ptr<const std::string> start, ByteStream rest) {
  return [start = std::move(start), rest = std::move(rest),
          given = std::size_t{0}](std::span<char> bytes) mutable {
    if (given == start->size()) return rest ? rest(bytes) : 0;
    const std::size_t count = start->copy(bytes.data(), bytes.size(), given);
    given += count;
    return static_cast<Index>(count);
  };
}

/// A gzip file ends with its content's size modulo 2³², which exposes most bombs before any
/// reading.
double gzip_size_hint(const Path& path) {
  const File file(path, File::Mode::read);
  std::array<char, 4> tail{};
  constexpr Index kSmallestGzip = 18;
  if (file.size() >= kSmallestGzip) file.read(file.size() - 4, tail);
  std::uint32_t size = 0;
  std::memcpy(&size, tail.data(), sizeof(size));
  // Past what deflate can do, the tail is that of a file that was cut short.
  constexpr Index kDeflateLimit = 1032;
  return size <= kDeflateLimit * file.size() ? size : 0;
}

}  // namespace

bool is_gzip(std::string_view start) { return start.starts_with("\x1f\x8b"); }

void require_ordinary_expansion(const Path& path, double bytes) {
  constexpr double kMostExpansion = 1000;
  constexpr double kHarmless = 1 << 20;
  if (bytes <= kHarmless || bytes <= kMostExpansion * static_cast<double>(file_size(path))) return;
  refuse(
      "{} passes the limit for an archive: it expands more than 1,000 times; unpack it first if "
      "you trust it",
      path.string());
}

std::string read_bytes(const ByteStream& stream, Index most) {
  std::string bytes;
  for (Index count = 1; count > 0 && std::ssize(bytes) < most;) {
    const Index size = std::ssize(bytes);
    bytes.resize(size + std::min(most - size, kChunkBytes));
    count = stream(std::span(bytes).subspan(size));
    bytes.resize(size + count);
  }
  return bytes;
}

std::string peek_bytes(ByteStream& stream, Index count) {
  const auto start = std::make_shared<const std::string>(read_bytes(stream, count));
  stream = prefixed(start, std::move(stream));
  return *start;
}

ByteStream open_bytes(const InputFile& file) {
  ByteStream stream;
  if (file.content) {
    stream = prefixed(file.content, {});
  } else {
    stream = file.member.empty() ? file_bytes(file.path) : open_member(file);
  }
  if (!is_gzip(peek_bytes(stream, 2))) return stream;

  if (file.member.empty()) require_ordinary_expansion(file.path, gzip_size_hint(file.path));
  return [gunzip = std::make_shared<Gunzip>(std::move(stream), file.name()), path = file.path,
          total = 0.0](std::span<char> bytes) mutable {
    const Index count = gunzip->read(bytes);
    require_ordinary_expansion(path, total += static_cast<double>(count));
    return count;
  };
}

}  // namespace gramtile
