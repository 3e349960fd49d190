#include "data/input/archive.hpp"

#include <archive.h>
#include <archive_entry.h>

#include <clocale>
#include <exception>
#include <optional>

#include "core/errors.hpp"

namespace gramtile {
namespace {

bool is_zip(const Path& path) {
  const std::string start = read_bytes(open_bytes({path}), 4);
  return start == "PK\x03\x04" || start == "PK\x05\x06";
}

/// libarchive gives names in the thread's locale, and gives none if that cannot spell them.
class Utf8Names {
 public:
  ~Utf8Names() {
    uselocale(before_);
    if (utf8_ != nullptr) freelocale(utf8_);
  }

 private:
  locale_t utf8_ = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  locale_t before_ = uselocale(utf8_);
};

/// Walks through an archive's regular files.
class ArchiveCursor {
 public:
  struct Member {
    std::string name;
    Index size;
  };

  explicit ArchiveCursor(Path path) : path_(std::move(path)) {
    const Utf8Names names;
    if (is_zip(path_)) {
      archive_read_support_format_zip_seekable(handle_.get());
      check(archive_read_open_filename(handle_.get(), path_.c_str(), buffer_.size()));
    } else {
      tar_ = open_bytes({path_});
      archive_read_support_format_tar(handle_.get());
      check(archive_read_open(handle_.get(), this, nullptr, &ArchiveCursor::feed, nullptr));
    }
  }

  std::optional<Member> next() {
    const Utf8Names names;
    archive_entry* entry = nullptr;
    while (check(archive_read_next_header(handle_.get(), &entry)) != ARCHIVE_EOF) {
      if (archive_entry_filetype(entry) != AE_IFREG) continue;
      const char* const name = archive_entry_pathname(entry);
      if (name == nullptr) refuse("{} has a file whose name cannot be read", path_.string());
      return Member{name, archive_entry_size(entry)};
    }
    // A gzip stream's checksum comes after the end of the tar file in it.
    while (tar_ && tar_(buffer_) > 0) {
    }
    return std::nullopt;
  }

  Index read(std::span<char> bytes) {
    const Index count = archive_read_data(handle_.get(), bytes.data(), bytes.size());
    check(count < 0 ? ARCHIVE_FATAL : ARCHIVE_OK);  // a wrong checksum is only a warning
    require_ordinary_expansion(path_, given_ += static_cast<double>(count));
    return count;
  }

 private:
  static la_ssize_t feed(archive* /*handle*/, void* self, const void** bytes) {
    auto& cursor = *static_cast<ArchiveCursor*>(self);
    try {
      *bytes = cursor.buffer_.data();
      return cursor.tar_(cursor.buffer_);
    } catch (...) {
      cursor.failure_ = std::current_exception();  // not through libarchive's C
      return -1;
    }
  }

  int check(int status) {
    if (failure_) std::rethrow_exception(failure_);
    if (status >= ARCHIVE_WARN) return status;
    const char* const reason = archive_error_string(handle_.get());
    refuse("cannot read the archive {}: {}", path_.string(),
           reason != nullptr ? reason : "it is damaged, or cut short");
  }

  Path path_;
  ByteStream tar_;
  std::string buffer_ = std::string(std::size_t{64} << 10, '\0');
  std::exception_ptr failure_;
  double given_ = 0;
  std::unique_ptr<archive, decltype(&archive_read_free)> handle_{archive_read_new(),
                                                                 archive_read_free};
};

}  // namespace

bool is_archive(const Path& path) {
  constexpr std::size_t kTarMagicAt = 257;
  const std::string start = read_bytes(open_bytes({path}), kTarMagicAt + 6);
  const std::string magic = start.substr(std::min(start.size(), kTarMagicAt));
  const bool tar = magic.starts_with("ustar") && start.find('\0') != std::string::npos;
  return tar || is_zip(path);
}

std::vector<InputFile> list_archive(const Path& path) {
  // Finding a member means walking the archive from its start, too slow for thousands of small
  // ones.
  constexpr Index kSmallMember = Index{1} << 20;
  Index room = Index{128} << 20;
  double total = 0;
  std::vector<InputFile> files;
  ArchiveCursor cursor(path);
  while (const std::optional<ArchiveCursor::Member> member = cursor.next()) {
    require_ordinary_expansion(path, total += static_cast<double>(member->size));
    InputFile& file = files.emplace_back(InputFile{path, member->name});
    if (member->size > std::min(kSmallMember, room)) continue;
    room -= member->size;
    file.content = std::make_shared<std::string>(
        read_bytes([&](std::span<char> bytes) { return cursor.read(bytes); }, member->size + 1));
  }
  return files;
}

ByteStream open_member(const InputFile& file) {
  const auto cursor = std::make_shared<ArchiveCursor>(file.path);
  while (const std::optional<ArchiveCursor::Member> member = cursor->next()) {
    if (member->name == file.member)
      return [cursor](std::span<char> bytes) { return cursor->read(bytes); };
  }
  fail("{} changed while it was being read", file.path.string());
}

}  // namespace gramtile
