#pragma once

namespace lundframe {

/// Consecutive elements that belong to someone else. ROOT may be built as C++17, which has no std::span.
template <class T> class Span {
public:
  Span(T* first, int size) : first_(first), size_(size) {}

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
