#pragma once

#include "gram/balance.hpp"
#include "linalg/distributed_matrix.hpp"

namespace gramtile {

/// Keeps the finished parts of a matrix in the job's checkpoint, if its assembly takes longer than
/// the time between checkpoints. The spool has the whole matrix column by column, so any grid can
/// read it. Everything but `add` is collective over the job.
class AssemblySpool {
 public:
  /// Loads into `matrix` what was saved under this `key`.
  template <class T>
  AssemblySpool(Job& job, const Key& key, Distributed<T>& matrix)
      : AssemblySpool(job, key,
                      {matrix.rows(), matrix.columns(), reinterpret_cast<char*>(matrix.data()),
                       matrix.stride(), sizeof(T), job.comm().rank() < matrix.grid().comm.size()}) {
  }

  SquareProgress& progress() { return progress_; }
  void add(const Square& finished) { squares_.push_back(finished); }
  void offer();
  /// Saves the rest of a slow assembly, so that whatever follows can start again from it.
  void finish();

 private:
  struct Layout {
    BlockCyclic rows;
    BlockCyclic columns;
    char* bytes;
    Index stride;
    Index element_bytes;
    bool writes;  ///< Only the first team does.
  };

  AssemblySpool(Job& job, const Key& key, Layout layout);

  void for_each_run(std::span<const Square> squares,
                    const std::function<void(Index, std::span<char>)>& visit) const;
  void load();
  void record();

  Job& job_;
  std::string name_;
  Layout layout_;
  Stopwatch watch_;
  SquareProgress progress_;
  std::vector<Square> squares_;
  std::size_t saved_ = 0;  ///< Of the squares.
};

}  // namespace gramtile
