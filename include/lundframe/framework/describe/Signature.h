#pragma once

#include <type_traits>

namespace lundframe {

template <class... Types> struct TypeList {};

/// The result and the parameters of a call operator, without const or references.
template <class Operator> struct OperatorSignature;

template <class Class, class Returned, class... Taken, bool neverThrows>
struct OperatorSignature<Returned (Class::*)(Taken...) const noexcept(neverThrows)> {
  using Result = std::decay_t<Returned>;
  using Parameters = TypeList<std::decay_t<Taken>...>;
};

template <class Class, class Returned, class... Taken, bool neverThrows>
struct OperatorSignature<Returned (Class::*)(Taken...) noexcept(neverThrows)> {
  static_assert(!sizeof(Class), "the call operator must be const"); // since threads share the algorithm
};

template <class Algorithm> using Signature = OperatorSignature<decltype(&Algorithm::operator())>;

} // namespace lundframe
