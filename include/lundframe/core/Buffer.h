#pragma once

#include <cstddef>
#include <new>
#include <utility>
#include <vector>

namespace lundframe {

// Each event needs much the same memory as the last, so a thread keeps a few blocks instead of asking malloc again.
void* takeBlock(std::size_t bytes);
void returnBlock(void* block, std::size_t bytes) noexcept;

template <class T> struct BufferAllocator {
  using value_type = T;

  BufferAllocator() = default;
  template <class U> BufferAllocator(BufferAllocator<U>) {}
  bool operator==(BufferAllocator) const { return true; }
  bool operator!=(BufferAllocator) const { return false; }

  T* allocate(std::size_t count) { return static_cast<T*>(takeBlock(count * sizeof(T))); }
  void deallocate(T* block, std::size_t count) noexcept { returnBlock(block, count * sizeof(T)); }

  template <class U> void construct(U* place) { ::new (place) U; }
  template <class U, class... Arguments> void construct(U* place, Arguments&&... arguments) {
    ::new (place) U(std::forward<Arguments>(arguments)...);
  }
};

/// A vector for the event loop: aligned to a cache line, in recycled memory, and with a `resize` that sets nothing.
template <class T> using Buffer = std::vector<T, BufferAllocator<T>>;

} // namespace lundframe
