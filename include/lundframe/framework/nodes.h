#pragma once

#include "lundframe/framework/Accessor.h"

#include <ROOT/RDataFrame.hxx>

#include <memory>

// RDataFrame's node templates take the interpreter over 0.1 s each. The library therefore holds those that the built-in
// algorithms need, each named once by this macro. All others are compiled when they are first booked.
#if defined(LUNDFRAME_INSTANTIATE)
#define LUNDFRAME_PRECOMPILED(...) template struct __VA_ARGS__
#elif defined(LUNDFRAME_WITHOUT_LIBRARY)
#define LUNDFRAME_PRECOMPILED(...) static_assert(true)
#else
#define LUNDFRAME_PRECOMPILED(...) extern template struct __VA_ARGS__
#endif

namespace lundframe {

using ROOT::RDF::RNode;
using Instance = std::shared_ptr<const void>;

/// Calls an algorithm: a Define node, or a Filter node if the result is a bool.
template <class Result, class... Parameters> struct CallNode {
  using Function = Result (*)(const void* algorithm, const Parameters&...);
  static void book(RNode& node, const std::string& name, const Instance& algorithm, void (*function)(),
                   const std::vector<std::string>& columns);
};

/// Calls an algorithm whose result is a systematic variation of its first input: a Vary node.
template <class Result, class... Parameters> struct VaryNode {
  static void book(RNode& node, const std::string& name, const Instance& algorithm, void (*function)(),
                   const std::vector<std::string>& columns);
};

/// Derives a column from a result.
template <class Result, class T> struct OutputNode {
  static void book(RNode& node, const std::string& name, const Accessor& getter, const std::string& result);
};

/// Adds to sums as results pass, and filters nothing.
template <class Result> struct CountNode {
  static void book(RNode& node, const std::vector<std::pair<Accessor, double*>>& sums, const std::string& result);
};

template <class Result, class... Parameters>
void CallNode<Result, Parameters...>::book(RNode& node, const std::string& name, const Instance& algorithm,
                                           void (*function)(), const std::vector<std::string>& columns) {
  const auto call = [algorithm, typed = reinterpret_cast<Function>(function)](const Parameters&... values) {
    return typed(algorithm.get(), values...);
  };
  if constexpr (std::is_same_v<Result, bool>) node = node.Filter(call, columns, name);
  else node = node.Define(name, call, columns);
}

template <class Result, class... Parameters>
void VaryNode<Result, Parameters...>::book(RNode& node, const std::string& name, const Instance& algorithm,
                                           void (*function)(), const std::vector<std::string>& columns) {
  using Function = typename CallNode<Result, Parameters...>::Function;
  const auto call = [algorithm, typed = reinterpret_cast<Function>(function)](const Parameters&... values) {
    ROOT::RVec<Result> varied;
    varied.push_back(typed(algorithm.get(), values...));
    return varied;
  };
  node = node.Vary(columns.front(), call, columns, 1, name);
}

template <class Result, class T>
void OutputNode<Result, T>::book(RNode& node, const std::string& name, const Accessor& getter,
                                 const std::string& result) {
  node = node.Define(name, [getter](const Result& value) { return getter.get<T>(&value); }, {result});
}

template <class Result>
void CountNode<Result>::book(RNode& node, const std::vector<std::pair<Accessor, double*>>& sums,
                             const std::string& result) {
  const auto add = [sums](const Result& value) {
    for (const auto& [getter, sum] : sums) *sum += getter.template get<double>(&value);
    return true;
  };
  node = node.Filter(add, {result});
}

} // namespace lundframe
