#include "core/file.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "core/errors.hpp"
#include "core/text.hpp"

namespace gramtile {
namespace {

int open_flags(File::Mode mode) {
  if (mode == File::Mode::read) return O_RDONLY | O_CLOEXEC;
  return O_RDWR | O_CLOEXEC | (mode == File::Mode::create ? O_CREAT : 0);
}

std::string system_reason() { return std::generic_category().message(errno); }

/// For calls that are only advice, on a file system that may not take it.
bool unsupported() { return errno == EOPNOTSUPP || errno == ENOSYS || errno == EINVAL; }

}  // namespace

File::File(Path path, Mode mode)
    : path_(std::move(path)), descriptor_(open(path_.c_str(), open_flags(mode), 0666)) {
  if (descriptor_ >= 0) return;
  if (mode == Mode::write) fail_to("open");
  refuse("cannot {} {}: {}", mode == Mode::read ? "read" : "create", path_.string(),
         system_reason());
}

File::~File() { close(descriptor_); }

void File::fail_to(std::string_view action) const {
  fail("cannot {} {}: {}", action, path_.string(), system_reason());
}

Index File::size() const {
  struct stat status {};
  if (fstat(descriptor_, &status) != 0) fail_to("examine");
  return status.st_size;
}

void File::read(Index offset, std::span<char> bytes) const {
  while (!bytes.empty()) {
    const ssize_t count = pread(descriptor_, bytes.data(), bytes.size(), offset);
    if (count == 0) fail("{} became shorter while it was being read", path_.string());
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) fail_to("read");
    bytes = bytes.subspan(count);
    offset += count;
  }
}

void File::write(Index offset, std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t count = pwrite(descriptor_, bytes.data(), bytes.size(), offset);
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) fail_to("write");
    bytes.remove_prefix(count);
    offset += count;
  }
}

void File::truncate(Index bytes) const {
  if (ftruncate(descriptor_, bytes) != 0) fail_to("write");
}

void File::reserve(Index bytes) const {
  // Not posix_fallocate: where the file system lacks this call, that writes to every block.
  if (bytes == 0 || fallocate(descriptor_, 0, 0, bytes) == 0) return;
  if (unsupported()) {
    struct statvfs disk {};
    if (fstatvfs(descriptor_, &disk) != 0) return;
    if (std::cmp_greater_equal(disk.f_bavail * disk.f_frsize, bytes)) return;
    errno = ENOSPC;
  }
  const std::string reason = system_reason();
  fail("cannot reserve {} for {}: {}; free some space or write elsewhere",
       format_bytes(static_cast<double>(bytes)), path_.string(), reason);
}

bool File::try_lock() const {
  // A file system without locks, such as some Lustre mounts, must not stop the job.
  return flock(descriptor_, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

bool File::has_locks() const { return flock(descriptor_, LOCK_SH | LOCK_NB) == 0; }

void File::start_flush(Range bytes) const {
  if (!bytes.empty())
    sync_file_range(descriptor_, bytes.begin, bytes.size(), SYNC_FILE_RANGE_WRITE);
}

void File::finish_flush(Range bytes) const {
  if (bytes.empty()) return;
  constexpr unsigned kWait =
      SYNC_FILE_RANGE_WAIT_BEFORE | SYNC_FILE_RANGE_WRITE | SYNC_FILE_RANGE_WAIT_AFTER;
  // An error seen here is not reported again by `sync`.
  if (sync_file_range(descriptor_, bytes.begin, bytes.size(), kWait) != 0 && !unsupported()) {
    fail_to("write");
  }
  posix_fadvise(descriptor_, bytes.begin, bytes.size(), POSIX_FADV_DONTNEED);
}

void File::sync() const {
  if (fsync(descriptor_) != 0 && !unsupported()) fail_to("write");
}

}  // namespace gramtile
