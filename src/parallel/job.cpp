#include "parallel/job.hpp"

#include "core/errors.hpp"
#include "core/machine.hpp"
#include "core/text.hpp"
#include "core/threads.hpp"

namespace gramtile {
namespace {

/// A core that several ranks may use counts in part for each. Collective.
int share_of_cores(const Communicator& node) {
  const std::vector<int> mine = allowed_cores();
  std::vector<Index> users(node.max<Index>(mine.back()) + 1);
  for (const int core : mine) users[core] = 1;
  node.reduce(Reduction::sum, users);
  double share = 1e-6;  // so that three thirds make a core
  for (const int core : mine) share += 1 / static_cast<double>(users[core]);

  // OMP_NUM_THREADS can only lower the count: more threads than cores make everything slower.
  const Index asked = parse_integer(environment("OMP_NUM_THREADS").value_or("")).value_or(0);
  if (asked > 0) share = std::min(share, static_cast<double>(asked));
  return std::max(1, static_cast<int>(share));
}

}  // namespace

Job::Job(Communicator comm, Listener listener, std::optional<int> threads,
         std::optional<Index> memory_bytes, double checkpoint_seconds)
    : comm_(std::move(comm)),
      reporter_(comm_.is_root() ? std::move(listener) : Listener{}),
      checkpoint_(comm_, checkpoint_seconds) {
  const Communicator node = comm_.same_node();
  set_thread_count(threads.value_or(share_of_cores(node)));
  memory_bytes_ = memory_bytes.value_or(node.min(node_memory_bytes()) / node.size());
}

double Job::spare_bytes() const {
  return static_cast<double>(comm_.min(memory_bytes_ - resident_bytes()));
}

void Job::watch_memory(double bytes, std::string_view purpose) const {
  if (static_cast<double>(resident_bytes()) + bytes <= static_cast<double>(memory_bytes_)) return;
  refuse(
      "{} needs more than the {} of memory that a rank may use; use more nodes, a larger "
      "--memory, or fewer samples",
      purpose, format_bytes(static_cast<double>(memory_bytes_)));
}

void Job::require_memory(double bytes, std::string_view purpose, std::string_view remedy) const {
  const double needed = bytes + static_cast<double>(resident_bytes());
  const double largest = comm_.max(needed);
  const double total = comm_.sum(needed);
  comm_.together([&] {
    if (needed <= static_cast<double>(memory_bytes_)) return;
    refuse("{} needs {} of memory for each rank ({} in all), but a rank may use {}; {}", purpose,
           format_bytes(largest), format_bytes(total),
           format_bytes(static_cast<double>(memory_bytes_)), remedy);
  });
}

}  // namespace gramtile
