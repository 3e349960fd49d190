#include "core/threads.hpp"

#include <omp.h>

#include <atomic>
#include <ctime>
#include <exception>

// Weak, so that a cluster's own BLAS links as well. Those follow OpenMP's count.
extern "C" [[gnu::weak]] void openblas_set_num_threads(int threads);

namespace gramtile {

void set_thread_count(int threads) {
  if (openblas_set_num_threads != nullptr) openblas_set_num_threads(threads);
  omp_set_num_threads(threads);
}

int thread_count() { return omp_get_max_threads(); }

int thread_number() { return omp_get_thread_num(); }

double thread_cpu_seconds() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) + 1e-9 * static_cast<double>(now.tv_nsec);
}

void parallel_for(Index count, const std::function<void(Index, int)>& work) {
  std::atomic<bool> failed = false;
  std::exception_ptr failure;
#pragma omp parallel for schedule(dynamic) if (count > 1)
  for (Index item = 0; item < count; ++item) {
    if (failed) continue;
    try {
      work(item, omp_get_thread_num());
    } catch (...) {
      if (!failed.exchange(true)) failure = std::current_exception();
    }
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace gramtile
