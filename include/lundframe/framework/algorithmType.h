#pragma once

#include "lundframe/framework/Schema.h"

namespace lundframe {
namespace detail {

// The optional members of an algorithm.
template <class A, class = void> inline constexpr bool connects = false;
template <class A> inline constexpr bool connects<A, std::void_t<decltype(&A::connect)>> = true;
template <class A, class = void> inline constexpr bool reviews = false;
template <class A> inline constexpr bool reviews<A, std::void_t<decltype(&A::review)>> = true;
template <class A, class = void> inline constexpr bool namesItsColumns = false;
template <class A> inline constexpr bool namesItsColumns<A, std::void_t<decltype(&A::columns)>> = true;

template <class A, class... Parameters> AlgorithmType eraseTypes(ROOT::TypeTraits::TypeList<Parameters...>) {
  using Config = typename A::Config;
  using Result = typename Schema<A>::Result;
  static const std::type_info* const parameters[] = {&typeid(Parameters)..., nullptr};

  AlgorithmType type{};
  type.algorithm = &typeid(A);
  type.result = &typeid(Result);
  type.parameters = parameters;
  type.parameter_count = sizeof...(Parameters);
  type.newConfig = [](const void* config) -> void* {
    return config ? new Config(*static_cast<const Config*>(config)) : new Config{};
  };
  type.deleteConfig = [](void* config) { delete static_cast<Config*>(config); };
  type.describe = [](Description& description, void* config, void* defaults) {
    Schema<A> schema(description, *static_cast<Config*>(config), *static_cast<Config*>(defaults));
    A::describe(schema);
  };
  type.construct = [](const void* config) -> void* { return new A(*static_cast<const Config*>(config)); };
  type.destroy = [](void* algorithm) { delete static_cast<A*>(algorithm); };
  type.call = reinterpret_cast<void (*)()>(+[](const void* algorithm, const Parameters&... values) -> Result {
    return (*static_cast<const A*>(algorithm))(values...);
  });
  type.bookCall = &CallNode<Result, Parameters...>::book;
  if constexpr (connects<A>)
    type.connect = [](void* algorithm, Lineage& lineage) { static_cast<A*>(algorithm)->connect(lineage); };
  if constexpr (reviews<A>)
    type.review = [](const void* algorithm, const Counts& counts) { static_cast<const A*>(algorithm)->review(counts); };
  if constexpr (namesItsColumns<A>)
    type.columns = [](const void* algorithm) -> auto& { return static_cast<const A*>(algorithm)->columns(); };
  return type;
}

} // namespace detail

template <class Algorithm> const AlgorithmType& algorithmType() {
  static const AlgorithmType type =
      detail::eraseTypes<Algorithm>(typename ROOT::TypeTraits::CallableTraits<Algorithm>::arg_types{});
  return type;
}

/// For constructors: `config`, or a ConfigurationError that names the property at fault.
template <class Algorithm> const typename Algorithm::Config& validated(const typename Algorithm::Config& config) {
  Description(algorithmType<Algorithm>(), &config).validate();
  return config;
}

} // namespace lundframe
