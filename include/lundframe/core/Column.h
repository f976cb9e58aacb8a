#pragma once

#include "lundframe/core/Buffer.h"

#include <type_traits>
#include <vector>

namespace lundframe {

/// The bits of a ROOT unique id that number the object; the others name the process that made it.
inline constexpr unsigned uniqueIdMask = 0xffffff;

/// A view of an array of any numeric type, so that reading is compiled once for all of them.
class Column {
public:
  /// Makes a column that the input does not have, which converts to false.
  Column() = default;

  template <class T> Column(const T* data, std::size_t size) : data_(data), size_(static_cast<int>(size)) {
    static_assert(std::is_arithmetic_v<T> && sizeof(T) <= 8, "a column holds numbers");
    encoding_ = std::is_floating_point_v<T> ? Encoding::real
                : std::is_signed_v<T>       ? Encoding::integer
                                            : Encoding::natural;
    bytes_ = sizeof(T);
  }

  template <class T> Column(const std::vector<T>& values) : Column(values.data(), values.size()) {}

  /// Returns a view of numbers of this type as ROOT's files hold them: most significant byte first, at any address.
  Column inFile(const char* data, int size) const {
    Column stored = *this;
    stored.data_ = data, stored.size_ = size, stored.inFile_ = true;
    return stored;
  }

  /// Returns a view of `size` of the numbers, from the one at `first`.
  Column part(std::size_t first, std::size_t size) const {
    Column view = *this;
    view.data_ = static_cast<const char*>(data_) + first * bytes_, view.size_ = static_cast<int>(size);
    return view;
  }

  const void* data() const { return data_; }
  explicit operator bool() const { return bytes_ != 0; }
  int size() const { return size_; }
  int bytes() const { return bytes_; } ///< The size of one number.
  double operator[](int row) const;

  /// Copies the values at `rows` to `values`.
  void gather(const int* rows, int count, double* values) const;

  /// Starts to load the number in a row into the cache, which must exist unless the column is missing.
  void prefetch(int row) const { __builtin_prefetch(static_cast<const char*>(data_) + std::ptrdiff_t{row} * bytes_); }

  Buffer<double> values() const;

  /// Copies all values to `target`, exactly. Returns false if one is not a value of its type, `T`.
  template <class T> bool copyTo(T* target) const;

  /// Returns all values as indices or counts. A value outside the range of an `int` becomes the largest `int`.
  std::vector<int> integers() const;

private:
  enum class Encoding : char { real, integer, natural };

  template <class Visitor> void visit(Visitor visitor) const;

  const void* data_ = nullptr;
  int size_ = 0;
  Encoding encoding_ = Encoding::real;
  char bytes_ = 0;
  bool inFile_ = false;
};

} // namespace lundframe
