#pragma once

#include "lundframe/core/Column.h"
#include "lundframe/framework/nodes.h"

#include <TRefArray.h>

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

  /// Makes it a list of no arrays.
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

/// Adds a column of type `Stored` to a list.
template <class Stored> struct ListNode {
  static void book(RNode& node, const std::string& name, const std::string& list, const std::string& column);
};

template <class Stored>
void ListNode<Stored>::book(RNode& node, const std::string& name, const std::string& list, const std::string& column) {
  const auto add = [](const InputColumn& before, const Stored& stored) { return InputColumn(before, stored); };
  node = node.Define(name, add, {list, column});
}

/// Copies a column. Snapshot crashes on the members of split objects themselves.
template <class Stored> struct CopyNode {
  static void book(RNode& node, const std::string& name, const std::string& column);
};

template <class Stored> void CopyNode<Stored>::book(RNode& node, const std::string& name, const std::string& column) {
  node = node.Define(name, [](const Stored& stored) { return stored; }, {column});
}

LUNDFRAME_PRECOMPILED(CopyNode<ROOT::RVec<float>>);
LUNDFRAME_PRECOMPILED(CopyNode<ROOT::RVec<double>>);
LUNDFRAME_PRECOMPILED(CopyNode<ROOT::RVec<int>>);
LUNDFRAME_PRECOMPILED(CopyNode<ROOT::RVec<long long>>);
LUNDFRAME_PRECOMPILED(ListNode<unsigned>);
LUNDFRAME_PRECOMPILED(ListNode<long long>);
LUNDFRAME_PRECOMPILED(ListNode<unsigned long long>);
LUNDFRAME_PRECOMPILED(ListNode<float>);
LUNDFRAME_PRECOMPILED(ListNode<double>);
LUNDFRAME_PRECOMPILED(ListNode<ROOT::RVec<float>>);
LUNDFRAME_PRECOMPILED(ListNode<ROOT::RVec<double>>);
LUNDFRAME_PRECOMPILED(ListNode<ROOT::RVec<bool>>);
LUNDFRAME_PRECOMPILED(ListNode<ROOT::RVec<short>>);
LUNDFRAME_PRECOMPILED(ListNode<ROOT::RVec<int>>);
LUNDFRAME_PRECOMPILED(ListNode<ROOT::RVec<unsigned>>);
LUNDFRAME_PRECOMPILED(ListNode<ROOT::RVec<std::vector<float>>>);
LUNDFRAME_PRECOMPILED(ListNode<ROOT::RVec<TRefArray>>);

} // namespace lundframe
