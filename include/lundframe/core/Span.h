#pragma once

#include <type_traits>

namespace lundframe {

/// A view of consecutive elements, which it does not own. ROOT may be built as C++17, which has no std::span.
template <class T> class Span {
public:
  Span(T* first, int size) : first_(first), size_(size) {}

  /// All elements of a vector. The condition rules out elements of a derived class, which have another size.
  template <class Vector, class = std::enable_if_t<std::is_convertible_v<typename Vector::value_type (*)[], T (*)[]>>>
  Span(Vector& elements) : Span(elements.data(), static_cast<int>(elements.size())) {}

  T* begin() const { return first_; }
  T* end() const { return first_ + size_; }
  int size() const { return size_; }
  bool empty() const { return size_ == 0; }
  T& operator[](int i) const { return first_[i]; }

private:
  T* first_;
  int size_;
};

} // namespace lundframe
