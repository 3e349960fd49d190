#pragma once

#include <functional>

#include "core/index.hpp"

namespace gramtile {

/// The threads of this rank, for `parallel_for` and for BLAS alike.
void set_thread_count(int threads);
int thread_count();
/// The calling thread's, below `thread_count()`.
int thread_number();
/// The processor time that the calling thread has used.
double thread_cpu_seconds();

/// Runs work(item, thread) for each item below `count`, with thread below `thread_count()`.
/// An exception from any thread is thrown again on the caller's.
void parallel_for(Index count, const std::function<void(Index, int)>& work);

}  // namespace gramtile
