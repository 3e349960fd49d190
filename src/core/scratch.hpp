#pragma once

#include <vector>

#include "core/buffer.hpp"
#include "core/index.hpp"

namespace gramtile {

/// Uninitialised working memory, borrowed from a pool of the calling thread. Inner loops then touch
/// the same warm pages on every call.
template <class T>
class Scratch {
 public:
  explicit Scratch(Index size) {
    if (!pool().empty()) {
      buffer_ = std::move(pool().back());
      pool().pop_back();
    }
    if (std::ssize(buffer_) < size) buffer_ = Buffer<T>(size);
  }
  ~Scratch() { pool().push_back(std::move(buffer_)); }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  T* data() { return buffer_.data(); }

 private:
  static std::vector<Buffer<T>>& pool() {
    thread_local std::vector<Buffer<T>> idle;
    return idle;
  }

  Buffer<T> buffer_;
};

}  // namespace gramtile
