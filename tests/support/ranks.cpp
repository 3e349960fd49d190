#include "support/ranks.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>
#include <mpi.h>

#include <cstdlib>

namespace gramtile {

Communicator world() { return Communicator(MPI_Comm_c2f(MPI_COMM_WORLD)); }

void for_each_rank_count(const std::function<void(Job&)>& test) {
  const Communicator all = world();
  for (const int ranks : {1, 2, 3, 4, 6}) {
    // One rank is covered by the launch that has only one.
    if (ranks > all.size() || (ranks == 1 && all.size() > 1)) continue;
    const Communicator part = all.split(all.rank() < ranks ? 0 : 1);
    if (all.rank() >= ranks) continue;
    SCOPED_TRACE(fmt::format("rank {} of {}", part.rank(), ranks));
    Job job(part, {}, ranks <= 2 ? 3 : 1);
    test(job);
  }
}

void for_each_grid(Index block, const std::function<void(Job&, const Grid&)>& test) {
  for_each_rank_count([&](Job& job) {
    const int ranks = job.comm().size();
    for (const GridShape shape :
         {GridShape{1, 1}, {1, 2}, {2, 1}, {3, 1}, {1, 3}, {2, 2}, {2, 3}, {3, 2}}) {
      if (shape.rows * shape.columns != ranks) continue;
      SCOPED_TRACE(fmt::format("{}x{} grid, blocks of {}", shape.rows, shape.columns, block));
      test(job, {job.comm(), shape, block});
    }
  });
}

TemporaryFolder::TemporaryFolder(Communicator comm) : comm_(std::move(comm)) {
  comm_.on_root([&] {
    path_ = std::filesystem::temp_directory_path() / "gramtile-XXXXXX";
    if (mkdtemp(path_.data()) == nullptr) throw std::runtime_error("cannot make " + path_);
  });
  comm_.broadcast(path_);
}

TemporaryFolder::~TemporaryFolder() {
  comm_.together([] {});  // every rank is done with it
  std::error_code ignored;
  if (comm_.is_root()) std::filesystem::remove_all(path_, ignored);
}

std::string refusal_of(const std::function<void()>& work) {
  try {
    work();
  } catch (const Error& error) {
    return error.kind() == Error::Kind::refusal ? error.what() : "(a failure, not a refusal)";
  }
  return "(no refusal)";
}

}  // namespace gramtile
