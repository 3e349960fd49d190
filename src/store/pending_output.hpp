#pragma once

#include <optional>
#include <vector>

#include "core/file.hpp"
#include "parallel/checkpoint.hpp"
#include "store/heartbeat.hpp"

namespace gramtile {

struct OutputRequest {
  Path path;
  bool force = false;
  std::vector<Path> inputs;  ///< Never replaced, even with `force`.
  /// Opened beside the output, for a job with these inputs and settings. It must outlive the
  /// output.
  Checkpoint* checkpoint = nullptr;
  std::string settings;
};

/// An output that is written as `PATH.partial` and becomes `PATH` by a rename, so that whatever has
/// the final name is whole. Without a `commit`, an older `PATH` stays, and nothing else
/// is left behind unless a checkpoint has been saved.
class PendingOutput {
 public:
  enum class Kind { file, folder };

  /// Refuses at once an output that could not be committed, or that another job is writing.
  /// A folder replaces only a folder whose files are all named FOLDER_*.txt. Collective.
  PendingOutput(Communicator comm, OutputRequest request, Kind kind = Kind::file);
  ~PendingOutput();
  PendingOutput(const PendingOutput&) = delete;
  PendingOutput& operator=(const PendingOutput&) = delete;

  [[nodiscard]] const Path& path() const { return request_.path; }
  /// Where to write: an empty file or folder, unless the job resumes.
  [[nodiscard]] const Path& partial() const { return partial_; }

  /// Each rank has synced what it wrote. Collective.
  void commit();

 private:
  void require_replaceable() const;
  void claim();
  void clear_partial() const;
  [[nodiscard]] bool has_checkpoint() const;
  void rename_into_place() const;

  Communicator comm_;
  OutputRequest request_;
  Kind kind_;
  Path partial_;
  std::optional<File> lock_;  ///< On rank 0, for as long as the partial output is ours to remove.
  std::optional<Heartbeat> heartbeat_;
};

}  // namespace gramtile
