#pragma once

#include <memory>
#include <utility>
#include <vector>

namespace lundframe {

template <class T> struct UninitializedAllocator : std::allocator<T> {
  template <class U> struct rebind {
    using other = UninitializedAllocator<U>;
  };
  template <class U> void construct(U* place) { ::new (place) U; }
  template <class U, class... Arguments> void construct(U* place, Arguments&&... arguments) {
    ::new (place) U(std::forward<Arguments>(arguments)...);
  }
};

/// A vector whose `resize` leaves new elements unset, for kernels that are about to write them all.
template <class T> using Buffer = std::vector<T, UninitializedAllocator<T>>;

} // namespace lundframe
