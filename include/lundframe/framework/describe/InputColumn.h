#pragma once

#include "lundframe/core/Column.h"

class TRefArray;

namespace lundframe {

/// One entry of a column of any type that holds numbers: a scalar, an array, nested arrays or TRefArrays.
///
/// Each refers to the one before it in a list, so that a single parameter carries any number of them. A list may
/// also have members with no values, which only hold it together.
class InputColumn {
public:
  Column values;           ///< Nested arrays lie one after another.
  std::vector<int> counts; ///< The length of each nested array.
  bool nested = false;
  const InputColumn* previous = nullptr;

  InputColumn() = default;
  InputColumn(InputColumn&&) = default;
  InputColumn& operator=(InputColumn&&) = default;

  template <class T> InputColumn(const InputColumn& before, const T& stored) : previous(&before) {
    if constexpr (std::is_arithmetic_v<T>) {
      values = {&stored, 1};
    } else if constexpr (std::is_same_v<T, std::vector<bool>>) {
      copy_.assign(stored.begin(), stored.end());
      values = copy_;
    } else if constexpr (std::is_arithmetic_v<typename T::value_type>) {
      values = {stored.data(), stored.size()};
    } else {
      clear();
      for (const auto& inner : stored) append(inner);
    }
  }

  /// Empties the column, and marks it as nested.
  void clear() { nested = true, counts.clear(), copy_.clear(), values = copy_; }

  template <class Array> void append(const Array& array) {
    counts.push_back(static_cast<int>(array.size()));
    copy_.insert(copy_.end(), array.begin(), array.end());
    values = copy_;
  }

  void append(const TRefArray& references);

private:
  std::vector<double> copy_;
};

/// The values of each column of a list, from its first to `last`.
Buffer<Column> valuesOfList(const InputColumn& last);

} // namespace lundframe
