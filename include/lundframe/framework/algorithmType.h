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
template <class A, class = void> inline constexpr bool fillsSums = false;
template <class A> inline constexpr bool fillsSums<A, std::void_t<decltype(&A::fill)>> = true;
template <class A, class = void> inline constexpr bool isVariation = false;
template <class A> inline constexpr bool isVariation<A, std::enable_if_t<A::varies>> = true;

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
  type.varies = isVariation<A>;
  if constexpr (isVariation<A>) type.bookCall = &VaryNode<Result, Parameters...>::book;
  else type.bookCall = &CallNode<Result, Parameters...>::book;
  if constexpr (connects<A>)
    type.connect = [](void* algorithm, Lineage& lineage) { static_cast<A*>(algorithm)->connect(lineage); };
  if constexpr (reviews<A>)
    type.review = [](const void* algorithm, const Counts& counts) { static_cast<const A*>(algorithm)->review(counts); };
  if constexpr (namesItsColumns<A>)
    type.columns = [](const void* algorithm) -> auto& { return static_cast<const A*>(algorithm)->columns(); };
  if constexpr (namesItsColumns<A> && reviews<A>)
    type.watchedCall = reinterpret_cast<void (*)()>(+[](const void* callee, const Parameters&... values) -> Result {
      const Watcher& watcher = *static_cast<const Watcher*>(callee);
      Result result = (*static_cast<const A*>(watcher.algorithm))(values...);
      watcher.observe(&result);
      return result;
    });
  if constexpr (fillsSums<A>) {
    type.sums = [](const void* algorithm, bool nominal) { return static_cast<const A*>(algorithm)->sums(nominal); };
    type.fill = [](const void* algorithm, const void* result, Sums& sums) {
      static_cast<const A*>(algorithm)->fill(*static_cast<const Result*>(result), sums);
    };
    type.bookAddress = [](RNode& node, const std::string& name, const std::string& result) {
      const auto address = [](const Result& value) { return &value; };
      OutputNode<Result, const void*>::book(node, name, Accessor::of<Result, const void*>(address), result);
    };
  }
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
