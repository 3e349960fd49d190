#pragma once

#include <cstring>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "core/file.hpp"
#include "core/timer.hpp"
#include "parallel/communicator.hpp"

namespace gramtile {

/// What a job has done so far, in the folder `OUTPUT.checkpoint`: named arrays in one file that is
/// replaced whole, and spool files for bulk data. The arrays say how much of a spool counts, and
/// are saved only after it has been synced. Nothing in it depends on the number of ranks.
class Checkpoint {
 public:
  /// It saves nothing until it is opened.
  Checkpoint(Communicator comm, double seconds) : comm_(std::move(comm)), seconds_(seconds) {}

  /// Loads what an earlier run with the same `inputs` and `settings` left. Anything else is
  /// refused, or with `force` discarded. Collective.
  void open(const Path& output, std::vector<Path> inputs, std::string settings, bool force);

  /// Whether there is one on disk.
  [[nodiscard]] bool exists() const { return exists_; }
  [[nodiscard]] double interval_seconds() const { return seconds_; }

  /// Empty if there is no such array.
  template <class T>
  [[nodiscard]] Buffer<T> find(const std::string& name) const {
    const auto found = arrays_.find(name);
    Buffer<T> values(found == arrays_.end() ? 0 : found->second.size() / sizeof(T));
    if (!values.empty())
      std::memcpy(values.data(), found->second.data(), values.size() * sizeof(T));
    return values;
  }
  /// For the next save. Every rank gives the same values.
  template <class Container>
  void put(const std::string& name, const Container& values) {
    arrays_[name].assign(reinterpret_cast<const char*>(values.data()),
                         values.size() * sizeof(*values.data()));
  }
  void erase(const std::string& name) { arrays_.erase(name); }

  /// Where a spool is or would be.
  [[nodiscard]] Path spool_path(const std::string& name) const;
  /// Makes sure that it exists. Collective.
  void create_spool(const std::string& name);

  /// Call it between steps of work. If a save is due, `record` puts the state and syncs its files,
  /// and the state is saved. Throws if the job has been asked to stop. Collective, as `record` is.
  void offer(const std::function<void()>& record = {});
  /// The same, due or not.
  void save(const std::function<void()>& record = {});
  /// How long a step should take, for the job to save and to stop in time.
  [[nodiscard]] double step_seconds() const;
  /// How much work to put in a step, given that `size` took so many `seconds`. Collective.
  [[nodiscard]] Index next_step_size(Index size, double seconds) const;
  /// Only the throw. Collective.
  void stop_if_requested() const;
  /// Forgets everything, and removes it from the disk. Collective.
  void discard();
  /// For a job that is refused after all: removes what it has saved, and its partial output, unless
  /// they come from an earlier run. Not collective.
  void abandon() const;
  /// Removes spools that no saved state refers to. Not collective.
  void tidy() const noexcept;

  void note_resumed(double fraction) { resumed_ = std::max(resumed_, fraction); }
  [[nodiscard]] double resumed_fraction() const { return resumed_; }

 private:
  [[nodiscard]] std::string load(bool force);
  void write_state();
  void remove_files() const;
  const std::string& identity();

  Communicator comm_;
  double seconds_;
  Path folder_;
  std::vector<Path> inputs_;
  std::string settings_;
  std::string input_stamps_;
  std::string identity_;
  std::map<std::string, std::string> arrays_;
  bool exists_ = false;
  bool inherited_ = false;
  double resumed_ = 0;
  Stopwatch since_save_;
  Stopwatch since_offer_;
};

}  // namespace gramtile
