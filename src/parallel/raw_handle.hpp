// For the layers that hand a communicator to BLACS or HDF5. No other needs <mpi.h>.
#pragma once

#include <mpi.h>

#include "parallel/communicator.hpp"

namespace gramtile {

struct Communicator::Handle {
  MPI_Comm comm = MPI_COMM_NULL;

  Handle() = default;
  ~Handle();
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;
};

inline MPI_Comm raw_handle(const Communicator& comm) { return comm.handle().comm; }

}  // namespace gramtile
