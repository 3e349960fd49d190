#pragma once

#include <cstddef>
#include <new>
#include <type_traits>
#include <utility>
#include <vector>

namespace gramtile {

/// Cache-line aligned memory. Large blocks ask for huge pages, which are several times cheaper to
/// touch, and go straight back to the system when freed.
void* allocate_bulk(std::size_t bytes);
void free_bulk(void* memory, std::size_t bytes) noexcept;

template <class T>
struct BulkAllocator {
  static_assert(std::is_trivially_copyable_v<T>);
  using value_type = T;

  BulkAllocator() = default;
  template <class U>
  explicit BulkAllocator(const BulkAllocator<U>& /*other*/) {}

  T* allocate(std::size_t count) { return static_cast<T*>(allocate_bulk(count * sizeof(T))); }
  void deallocate(T* memory, std::size_t count) noexcept { free_bulk(memory, count * sizeof(T)); }

  template <class U>
  void construct(U* /*place*/) {}
  template <class U, class Value>
  void construct(U* place, Value&& value) {
    ::new (static_cast<void*>(place)) U(std::forward<Value>(value));
  }

  friend bool operator==(const BulkAllocator&, const BulkAllocator&) = default;
};

/// A vector for bulk data. Elements made without a value are left uninitialised, so pages that
/// nothing writes never become resident.
template <class T>
using Buffer = std::vector<T, BulkAllocator<T>>;

}  // namespace gramtile
