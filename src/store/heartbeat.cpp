#include "store/heartbeat.hpp"

#include <unistd.h>

#include <condition_variable>
#include <fstream>
#include <mutex>

#include "core/errors.hpp"
#include "core/machine.hpp"

namespace gramtile {
namespace {

using namespace std::chrono_literals;

constexpr auto kBeat = 2s;
constexpr auto kPatience = 7s;
/// Older than any difference between clocks, so there is no need to watch.
constexpr auto kLongDead = 10min;

std::string host_line() {
  std::array<char, 256> name{};
  gethostname(name.data(), name.size() - 1);
  return fmt::format("host {},", name.data());
}

// Each look opens the file again, which is what makes NFS ask its server.
std::string first_line(const Path& path) {
  std::ifstream file(path);
  std::string line;
  std::getline(file, line);
  return line;
}

void require_no_pulse(const Path& path, const Path& output, bool locks_work) {
  const std::string first = first_line(path);
  if (first.empty() || (locks_work && first.starts_with(host_line()))) return;
  std::error_code absent;
  if (std::filesystem::file_time_type::clock::now() - last_write_time(path, absent) > kLongDead)
    return;
  for (auto waited = 0ms; waited < kPatience; waited += 250ms) {
    std::this_thread::sleep_for(250ms);
    if (first_line(path) == first) continue;
    refuse("another job is writing {} ({}); wait for it, or choose another output", output.string(),
           first.substr(0, first.rfind(',')));
  }
}

}  // namespace

Heartbeat::Heartbeat(const Path& output) : path_(output.string() + ".partial.lock") {
  std::error_code absent;
  if (is_symlink(path_, absent)) refuse("{} is a link; remove it", path_.string());
  require_no_pulse(path_, output, File(path_, File::Mode::create).has_locks());
  const std::string owner = fmt::format("{} job {}, process {}", host_line(),
                                        environment("SLURM_JOB_ID").value_or("none"), getpid());
  // A beat that fails is not worth the job, so this ignores errors.
  const auto beat = [this, owner](Index count) {
    std::fstream(path_, std::ios::in | std::ios::out) << owner << ", beat " << count << '\n';
  };
  beat(0);
  beating_ = std::jthread([beat](const std::stop_token& stop) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any wake;
    for (Index count = 1; !wake.wait_for(lock, stop, kBeat, [&] { return stop.stop_requested(); });
         ++count)
      beat(count);
  });
}

Heartbeat::~Heartbeat() {
  beating_ = {};
  std::error_code ignored;
  std::filesystem::remove(path_, ignored);
}

}  // namespace gramtile
