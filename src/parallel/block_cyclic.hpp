#pragma once

#include <vector>

#include "core/index.hpp"

namespace gramtile {

/// A row or column of a whole matrix.
enum class GlobalIndex : Index {};
/// A row or column among those that one process holds.
enum class LocalIndex : Index {};

/// One axis of ScaLAPACK's layout, as seen by process `me`: blocks are dealt to the processes in
/// turn, from process 0.
struct BlockCyclic {
  Index size = 0;
  Index block = 1;
  int processes = 1;
  int me = 0;

  /// The same axis as another process sees it.
  [[nodiscard]] BlockCyclic seen_by(int process) const { return {size, block, processes, process}; }

  [[nodiscard]] int owner(GlobalIndex index) const {
    return static_cast<int>(static_cast<Index>(index) / block % processes);
  }

  /// How many of this process's indices lie before `index`: its local index, if it is held here.
  [[nodiscard]] Index held_before(GlobalIndex index) const {
    const auto position = static_cast<Index>(index);
    const Index cycle = block * processes;
    return position / cycle * block + std::clamp<Index>(position % cycle - me * block, 0, block);
  }

  /// The local indices of those among a range of global ones.
  [[nodiscard]] Range held_among(Range range) const {
    return {held_before(GlobalIndex{range.begin}), held_before(GlobalIndex{range.end})};
  }

  [[nodiscard]] Index local_size() const { return held_before(GlobalIndex{size}); }

  [[nodiscard]] GlobalIndex global(LocalIndex index) const {
    const auto position = static_cast<Index>(index);
    return GlobalIndex{(position / block * processes + me) * block + position % block};
  }

  /// The global indices that this process holds, in order.
  [[nodiscard]] std::vector<Index> held() const {
    std::vector<Index> all(local_size());
    for (Index i = 0; i < std::ssize(all); ++i) all[i] = static_cast<Index>(global(LocalIndex{i}));
    return all;
  }
};

}  // namespace gramtile
