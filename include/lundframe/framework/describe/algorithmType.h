#pragma once

#include "lundframe/framework/describe/Schema.h"

namespace lundframe {

/// Makes an algorithm's Config, and calls its `describe`. It is a class of its own so that the library can hold it,
/// since it takes longer to compile than a small algorithm does.
template <class A, class Binding> struct Describer {
  static void* newConfig(const void* config);
  static void deleteConfig(void* config);
  static void describe(Description& description, void* config, void* defaults);
};

namespace detail {

// These detect the optional members of an algorithm.
template <class A, class = void> inline constexpr bool connects = false;
template <class A> inline constexpr bool connects<A, std::void_t<decltype(&A::connect)>> = true;
template <class A, class = void> inline constexpr bool reviews = false;
template <class A> inline constexpr bool reviews<A, std::void_t<decltype(&A::review)>> = true;
template <class A, class = void> inline constexpr bool reviewsFiles = false;
template <class A> inline constexpr bool reviewsFiles<A, std::void_t<decltype(&A::reviewFile)>> = true;
template <class A, class = void> inline constexpr bool isReader = false;
template <class A> inline constexpr bool isReader<A, std::void_t<decltype(&A::columns)>> = true;
template <class A, class = void> inline constexpr bool fillsSums = false;
template <class A> inline constexpr bool fillsSums<A, std::void_t<decltype(&A::fill)>> = true;
template <class A, class = void> inline constexpr bool isVariation = false;
template <class A> inline constexpr bool isVariation<A, std::enable_if_t<A::varies>> = true;

// A collection of jets is a result that can list each jet's position in the input.
template <class Result, class = void> inline constexpr bool isCollection = false;
template <class Result> inline constexpr bool isCollection<Result, std::void_t<decltype(&Result::inputIndices)>> = true;

template <class A, class Binding, class... Parameters> AlgorithmType eraseTypes(TypeList<Parameters...>) {
  using Config = typename A::Config;
  using Result = typename Signature<A>::Result;
  static const std::type_info* const parameters[] = {&typeid(Parameters)..., nullptr};

  AlgorithmType type{};
  type.algorithm = &typeid(A);
  type.result = &typeid(Result);
  type.parameters = parameters;
  type.parameter_count = sizeof...(Parameters);
  type.newConfig = &Describer<A, Binding>::newConfig;
  type.deleteConfig = &Describer<A, Binding>::deleteConfig;
  type.describe = &Describer<A, Binding>::describe;
  type.construct = [](const void* config) -> void* { return new A(*static_cast<const Config*>(config)); };
  type.destroy = [](void* algorithm) { delete static_cast<A*>(algorithm); };
  type.call = reinterpret_cast<void (*)()>(+[](const void* algorithm, const Parameters&... values) -> Result {
    return (*static_cast<const A*>(algorithm))(values...);
  });
  type.bound_call = Binding::template call<A, Result, Parameters...>();
  type.varies = isVariation<A>;
  if constexpr (connects<A>)
    type.connect = [](void* algorithm, Lineage& lineage) { static_cast<A*>(algorithm)->connect(lineage); };
  if constexpr (reviews<A>)
    type.review = [](const void* algorithm, const Counts& counts) { static_cast<const A*>(algorithm)->review(counts); };
  if constexpr (reviewsFiles<A>)
    type.reviewFile = [](const void* algorithm, const Counts& counts) {
      static_cast<const A*>(algorithm)->reviewFile(counts);
    };
  if constexpr (isReader<A>)
    type.columns = [](const void* algorithm) -> auto& { return static_cast<const A*>(algorithm)->columns(); };
  if constexpr (fillsSums<A>) {
    type.sums = [](const void* algorithm, bool nominal) { return static_cast<const A*>(algorithm)->sums(nominal); };
    type.fill = [](const void* algorithm, const void* result, Sums& sums) {
      static_cast<const A*>(algorithm)->fill(*static_cast<const Result*>(result), sums);
    };
    type.bound_address = Binding::template output<Result, const void*>();
  }
  return type;
}

} // namespace detail

template <class A, class Binding> void* Describer<A, Binding>::newConfig(const void* config) {
  using Config = typename A::Config;
  return config ? new Config(*static_cast<const Config*>(config)) : new Config{};
}

template <class A, class Binding> void Describer<A, Binding>::deleteConfig(void* config) {
  delete static_cast<typename A::Config*>(config);
}

template <class A, class Binding>
void Describer<A, Binding>::describe(Description& description, void* config, void* defaults) {
  using Config = typename A::Config;
  using Result = typename Signature<A>::Result;
  Schema<A, Binding> schema(description, *static_cast<Config*>(config), *static_cast<Config*>(defaults));
  description.renumbers_jets = detail::isCollection<Result>;
  A::describe(schema);
  if constexpr (detail::isCollection<Result>) {
    const auto indices = [](const Result& result) {
      return typename Binding::template Array<int>(result.inputIndices());
    };
    if (description.needsIndexOutput()) schema.output("index", indices, "The jet's position in the input.").perJet();
  }
}

/// Reduces an algorithm to plain functions. The binding supplies those through which a host, RDataFrame or a chain on
/// arrays, uses the algorithm's types; the description only stores them.
template <class Algorithm, class Binding> AlgorithmType eraseTypes() {
  return detail::eraseTypes<Algorithm, Binding>(typename Signature<Algorithm>::Parameters{});
}

} // namespace lundframe
