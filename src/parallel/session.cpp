#include "gramtile/parallel/session.hpp"

#include <mpi.h>

#include <cstdlib>

#include "parallel/communicator.hpp"

namespace gramtile {
namespace {

/// False if MPI was running already.
bool start_mpi() {
  int running = 0;
  MPI_Initialized(&running);
  if (running != 0) return false;

  // Started without mpirun, Open MPI would launch a daemon, which fails where there is no ssh.
  setenv("OMPI_MCA_ess_singleton_isolated", "1", 0);
#ifdef GRAMTILE_HAS_ROMIO
  // Open MPI's default MPI-IO can report success on a full disk.
  setenv("OMPI_MCA_io", "^ompio", 0);
#endif
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  return true;
}

}  // namespace

Session::Session(Listener listener)
    : started_mpi_(start_mpi()),
      communicator_(std::make_unique<Communicator>(MPI_Comm_c2f(MPI_COMM_WORLD))),
      listener_(std::move(listener)) {}

Session::Session(int communicator, Listener listener)
    : communicator_(std::make_unique<Communicator>(communicator)), listener_(std::move(listener)) {}

Session::~Session() {
  communicator_.reset();
  if (started_mpi_) MPI_Finalize();
}

int Session::rank() const { return communicator_->rank(); }

int Session::ranks() const { return communicator_->size(); }

void Session::abort(int exit_status) {
  MPI_Abort(MPI_COMM_WORLD, exit_status);
  std::_Exit(exit_status);
}

const Communicator& communicator_of(const Session& session) { return *session.communicator_; }

}  // namespace gramtile
