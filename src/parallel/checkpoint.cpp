#include "parallel/checkpoint.hpp"

#include "core/errors.hpp"
#include "core/hash.hpp"
#include "core/packing.hpp"
#include "core/stop.hpp"
#include "gramtile/core/version.hpp"

namespace gramtile {
namespace {

namespace fs = std::filesystem;

std::string stamps_of(std::span<const Path> files) {
  std::string stamps;
  for (const Path& file : files) {
    std::error_code absent;
    stamps += fmt::format("{} {};", fs::file_size(file, absent),
                          fs::last_write_time(file, absent).time_since_epoch().count());
  }
  return stamps;
}

Key hash_contents(std::span<const Path> files) {
  constexpr Index kPiece = Index{1} << 20;
  Key chained;
  std::vector<char> bytes;
  for (const Path& path : files) {
    const File file(path, File::Mode::read);
    const Range all{0, file.size()};
    for (Index first = 0; first < all.end; first += kPiece) {
      bytes.resize(all.window(first, kPiece).size());
      file.read(first, bytes);
      chained = hash_keys(chained, hash_values(std::span(bytes)));
    }
  }
  return chained;
}

std::string unpack_text(Packed& bytes) {
  const std::span<const char> text = unpack<char>(bytes);
  return {text.begin(), text.end()};
}

/// What precedes the hash at the end of a state file, or nothing if the two disagree.
std::string intact_part(const Path& path) {
  const File file(path, File::Mode::read);
  std::string bytes(file.size(), '\0');
  file.read(0, bytes);
  if (bytes.size() <= sizeof(Key)) return {};
  Key stored;
  std::memcpy(&stored, &bytes[bytes.size() - sizeof(Key)], sizeof(Key));
  bytes.resize(bytes.size() - sizeof(Key));
  return stored == hash_text(bytes) ? bytes : std::string();
}

}  // namespace

// Reading all inputs again is left until a job has run long enough to need it.
const std::string& Checkpoint::identity() {
  if (!identity_.empty()) return identity_;
  const Key contents = hash_contents(inputs_);
  const bool changed = stamps_of(inputs_) != input_stamps_;
  return identity_ = fmt::format("gramtile {} {} {:x}{:x}{}", version(), settings_, contents.high,
                                 contents.low, changed ? " changed while the job ran" : "");
}

std::string Checkpoint::load(bool force) {
  std::error_code absent;
  std::string bytes = fs::exists(folder_ / "state", absent) ? intact_part(folder_ / "state") : "";
  Packed rest = std::as_bytes(std::span(bytes));
  if (!bytes.empty() && unpack_text(rest) == identity()) return bytes;
  if (!bytes.empty() && !force) {
    refuse(
        "{} holds unfinished work on other data or with other options; run that command again to "
        "finish it, pass --force to discard it, or choose another output",
        folder_.string());
  }
  remove_files();
  return {};
}

void Checkpoint::open(const Path& output, std::vector<Path> inputs, std::string settings,
                      bool force) {
  folder_ = output.string() + ".checkpoint";
  inputs_ = std::move(inputs);
  settings_ = std::move(settings);
  std::string bytes;
  comm_.on_root([&] {
    input_stamps_ = stamps_of(inputs_);
    bytes = load(force);
  });
  comm_.broadcast(bytes);
  inherited_ = exists_ = !bytes.empty();
  Packed rest = std::as_bytes(std::span(bytes));
  if (exists_) unpack_text(rest);
  while (!rest.empty()) {
    const std::string name = unpack_text(rest);
    arrays_[name] = unpack_text(rest);
  }
}

Path Checkpoint::spool_path(const std::string& name) const { return folder_ / (name + ".spool"); }

void Checkpoint::create_spool(const std::string& name) {
  comm_.on_root([&] {
    fs::create_directory(folder_);
    const File created(spool_path(name), File::Mode::create);
  });
}

void Checkpoint::write_state() {
  Buffer<std::byte> bytes;
  pack(bytes, identity());
  for (const auto& [name, values] : arrays_) {
    pack(bytes, name);
    pack(bytes, values);
  }
  const Key hash = hash_values(std::span(bytes));
  fs::create_directory(folder_);
  const File file(folder_ / "state.new", File::Mode::create);
  file.truncate();
  file.write(0, {reinterpret_cast<const char*>(bytes.data()), bytes.size()});
  file.write(std::ssize(bytes), {reinterpret_cast<const char*>(&hash), sizeof(hash)});
  file.sync();
  fs::rename(folder_ / "state.new", folder_ / "state");
  File(folder_, File::Mode::read).sync();
}

void Checkpoint::save(const std::function<void()>& record) {
  if (!folder_.empty()) {
    const StopDelay delay;
    if (record) record();
    comm_.on_root([&] { write_state(); });
    exists_ = true;
  }
  since_save_ = since_offer_ = {};
  stop_if_requested();
}

void Checkpoint::offer(const std::function<void()>& record) {
  // After a step this long, the next may not end within the grace, so there is no waiting for it.
  const bool slow = std::exchange(since_offer_, {}).seconds() > 0.75 * kStopGraceSeconds;
  if (comm_.any(slow || since_save_.seconds() >= seconds_ || stop_requested())) save(record);
}

double Checkpoint::step_seconds() const { return std::min(kStopGraceSeconds / 3, seconds_); }

Index Checkpoint::next_step_size(Index size, double seconds) const {
  const double growth = std::max(step_seconds(), 0.002) / std::max(comm_.max(seconds), 1e-9);
  return std::max<Index>(1, static_cast<Index>(static_cast<double>(size) * std::min(growth, 16.0)));
}

void Checkpoint::stop_if_requested() const {
  if (!comm_.any(stop_requested())) return;
  withdraw_stop();
  throw Error(Error::Kind::stopped, kStoppedMessage);
}

void Checkpoint::remove_files() const {
  std::error_code ignored;
  fs::remove(folder_ / "state", ignored);  // first, since it vouches for the others
  fs::remove(folder_ / "state.new", ignored);
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_, ignored)) {
    if (entry.path().extension() == ".spool") fs::remove(entry, ignored);
  }
  if (fs::is_directory(folder_, ignored)) fs::remove(folder_, ignored);
}

void Checkpoint::discard() {
  arrays_.clear();
  exists_ = false;
  if (!folder_.empty()) comm_.on_root([&] { remove_files(); });
}

void Checkpoint::abandon() const {
  if (!comm_.is_root() || !exists_ || inherited_) return;
  remove_files();
  std::error_code ignored;
  fs::remove(Path(folder_).replace_extension(".partial"), ignored);
}

void Checkpoint::tidy() const noexcept {
  if (comm_.is_root() && !exists_ && !folder_.empty()) remove_files();
}

}  // namespace gramtile
