#pragma once

#include <memory>
#include <utility>

#include "gramtile/core/listener.hpp"

namespace gramtile {

class Communicator;

/// The ranks that run commands together. Making one is collective.
class Session {
 public:
  /// All ranks of the job. Starts MPI unless the program has, and then ends it when destroyed.
  explicit Session(Listener listener = {});

  /// The ranks of a program's own communicator, given as `MPI_Comm_c2f(communicator)`.
  Session(int communicator, Listener listener);

  ~Session();
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;

  [[nodiscard]] int rank() const;
  [[nodiscard]] int ranks() const;

  [[nodiscard]] const Listener& listener() const { return listener_; }
  void set_listener(Listener listener) { listener_ = std::move(listener); }

  /// Ends every rank at once. This is the way out after an exception other than `Error`, since the
  /// other ranks have not seen it and may be waiting.
  [[noreturn]] static void abort(int exit_status);

 private:
  friend const Communicator& communicator_of(const Session& session);

  bool started_mpi_ = false;
  std::unique_ptr<Communicator> communicator_;
  Listener listener_;
};

}  // namespace gramtile
