#include "core/buffer.hpp"

#include <sys/mman.h>

#include <cstdint>
#include <memory>

namespace gramtile {
namespace {

constexpr std::size_t kHugePage = std::size_t{2} << 20;
#ifdef GRAMTILE_SANITIZE
// ASan sees an overrun only in memory that it has handed out.
constexpr std::size_t kMappedFrom = SIZE_MAX;
#else
constexpr std::size_t kMappedFrom = kHugePage / 2;
#endif
constexpr std::align_val_t kCacheLine{64};

std::size_t whole_huge_pages(std::size_t bytes) {
  return (bytes + kHugePage - 1) / kHugePage * kHugePage;
}

}  // namespace

void* allocate_bulk(std::size_t bytes) {
  if (bytes < kMappedFrom) return ::operator new(bytes, kCacheLine);

  // Only an aligned range gets huge pages, so map one more and trim both ends.
  const std::size_t length = whole_huge_pages(bytes);
  std::size_t space = length + kHugePage;
  void* const mapped = mmap(nullptr, space, PROT_READ | PROT_WRITE,
                            MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (mapped == MAP_FAILED) throw std::bad_alloc();
  void* aligned = mapped;
  std::align(kHugePage, length, aligned, space);
  if (aligned != mapped) munmap(mapped, length + kHugePage - space);
  munmap(static_cast<char*>(aligned) + length, space - length);
  madvise(aligned, length, MADV_HUGEPAGE);
  return aligned;
}

void free_bulk(void* memory, std::size_t bytes) noexcept {
  if (bytes < kMappedFrom) {
    ::operator delete(memory, kCacheLine);
  } else {
    munmap(memory, whole_huge_pages(bytes));
  }
}

}  // namespace gramtile
