#include "store/pending_output.hpp"

#include "core/errors.hpp"
#include "core/stop.hpp"

namespace gramtile {
namespace {

namespace fs = std::filesystem;

Path folder_of(const Path& path) { return path.has_parent_path() ? path.parent_path() : "."; }

/// Refuses a folder that holds anything but the files of a data set called `name`.
void require_only_data_set(const Path& folder, const std::string& name) {
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    const std::string file = entry.path().filename();
    if (entry.is_regular_file() && file.starts_with(name + "_") && file.ends_with(".txt")) continue;
    refuse("the folder {} holds {}, which replacing it would destroy; choose another output",
           folder.string(), file);
  }
}

}  // namespace

PendingOutput::PendingOutput(Communicator comm, OutputRequest request, Kind kind)
    : comm_(std::move(comm)), request_(std::move(request)), kind_(kind) {
  if (request_.path.empty()) refuse("there is no output; name one with -o");
  if (kind == Kind::folder && !path().has_filename()) request_.path = path().parent_path();
  partial_ = path().string() + ".partial";
  comm_.on_root([&] {
    require_replaceable();
    claim();
  });
  try {
    if (request_.checkpoint != nullptr)
      request_.checkpoint->open(path(), request_.inputs, request_.settings, request_.force);
  } catch (const Error&) {
    std::error_code ignored;
    if (lock_ && lock_->size() == 0) fs::remove(partial_, ignored);
    throw;
  }
  comm_.on_root([&] {
    if (!has_checkpoint()) clear_partial();
  });
}

PendingOutput::~PendingOutput() {
  if (!lock_ || has_checkpoint()) return;
  if (request_.checkpoint != nullptr) request_.checkpoint->tidy();
  std::error_code ignored;
  fs::remove_all(partial_, ignored);
}

bool PendingOutput::has_checkpoint() const {
  return request_.checkpoint != nullptr && request_.checkpoint->exists();
}

void PendingOutput::require_replaceable() const {
  std::error_code absent;
  if (!fs::is_directory(folder_of(path()), absent)) {
    refuse("cannot create {}: there is no folder {}", path().string(), folder_of(path()).string());
  }
  for (const Path& input : request_.inputs) {
    const auto same = [&](const Path& a, const Path& b) { return fs::equivalent(a, b, absent); };
    if (same(path(), input) || same(partial_, input) || same(path(), folder_of(input))) {
      refuse("the output {} would replace the input {}; choose another output", path().string(),
             input.string());
    }
  }
  if (!fs::exists(fs::symlink_status(path(), absent))) return;
  if (kind_ == Kind::file ? !fs::is_regular_file(path()) : !fs::is_directory(path())) {
    refuse("{} exists and is not a {}; choose another output", path().string(),
           kind_ == Kind::file ? "regular file" : "folder");
  }
  if (!request_.force) {
    refuse("{} exists; pass --force to replace it, or choose another output", path().string());
  }
  if (kind_ == Kind::folder) require_only_data_set(path(), path().filename());
}

void PendingOutput::claim() {
  std::error_code error;
  if (fs::is_symlink(partial_, error)) {
    refuse("{} is a link, and writing would change what it points to; remove it",
           partial_.string());
  }
  if (kind_ == Kind::folder) {
    fs::create_directory(partial_, error);
    if (error) refuse("cannot create {}: {}", partial_.string(), error.message());
    require_only_data_set(partial_, path().filename());
  }
  lock_.emplace(partial_, kind_ == Kind::file ? File::Mode::create : File::Mode::read);
  if (!lock_->try_lock()) {
    refuse("another job is writing {}; wait for it, or choose another output", path().string());
  }
  heartbeat_.emplace(path());
}

// What is there is left from a job that was killed.
void PendingOutput::clear_partial() const {
  if (kind_ == Kind::file) return lock_->truncate();
  for (const fs::directory_entry& entry : fs::directory_iterator(partial_)) fs::remove(entry);
}

void PendingOutput::rename_into_place() const {
  if (kind_ == Kind::file || !fs::exists(path())) return fs::rename(partial_, path());
  // A rename cannot replace a folder, so the old one steps aside until the new one is in place.
  const Path aside = path().string() + ".replaced";
  fs::rename(path(), aside);
  fs::rename(partial_, path());
  fs::remove_all(aside);
}

void PendingOutput::commit() {
  const StopDelay delay;
  comm_.on_root([&] {
    lock_->sync();
    try {
      require_replaceable();  // again: something may have taken the name meanwhile
      rename_into_place();
    } catch (const std::exception& error) {
      lock_.reset();
      fail("{} (the finished result is kept as {})", error.what(), partial_.string());
    }
    lock_.reset();
    File(folder_of(path()), File::Mode::read).sync();
  });
  if (request_.checkpoint != nullptr) request_.checkpoint->discard();
  withdraw_stop();  // there is nothing left to stop
}

}  // namespace gramtile
