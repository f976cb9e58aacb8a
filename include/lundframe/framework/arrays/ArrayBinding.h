#pragma once

#include "lundframe/core/Column.h"
#include "lundframe/framework/describe/algorithmType.h"

#include <optional>
#include <utility>

namespace lundframe {

/// Storage for one event's value of any type, which the next event's value reuses.
class Slot {
public:
  /// Constructs the value in place, since moving a small vector just after it was written stalls the processor.
  template <class Make> const auto& hold(Make make) {
    struct Made {
      explicit Made(Make& maker) : value(maker()) {}
      decltype(make()) value;
    };
    if (!place_) place_ = std::make_shared<std::optional<Made>>();
    return static_cast<std::optional<Made>*>(place_.get())->emplace(make).value;
  }

private:
  std::shared_ptr<void> place_;
};

/// Gives each algorithm's description the functions with which an ArrayChain calls it.
struct ArrayBinding {
  template <class T> using Array = std::vector<T>;

  // These are the real types of the functions that the description stores. Each leaves its value in the slot.
  using Call = const void* (*)(void (*function)(), const void* algorithm, const void* const* arguments, Slot& slot);
  using Read = Column (*)(const Accessor& getter, const void* result, Slot& slot);

  template <class Algorithm, class Result, class... Parameters> static BoundFunction call() {
    const Call bound = [](void (*function)(), const void* algorithm, const void* const* arguments,
                          Slot& slot) -> const void* {
      const auto typed = reinterpret_cast<Result (*)(const void*, const Parameters&...)>(function);
      return &slot.hold(
          [&] { return callWith(typed, algorithm, arguments, std::index_sequence_for<Parameters...>{}); });
    };
    return reinterpret_cast<BoundFunction>(bound);
  }

  /// Returns null for an output that is neither a number nor an array of numbers.
  template <class Result, class T> static BoundFunction output() {
    if constexpr (holdsNumbers<T>) return reinterpret_cast<BoundFunction>(&read<T>);
    else return nullptr;
  }

  /// A chain calls each counter's getter directly, and so needs no function for them.
  template <class Result> static BoundFunction counters() { return nullptr; }

private:
  template <class T> struct Element {
    using Type = T;
  };
  template <class T> struct Element<Array<T>> {
    using Type = T;
  };
  template <class T> static constexpr bool holdsNumbers = std::is_arithmetic_v<typename Element<T>::Type>;

  template <class Result, class... Parameters, std::size_t... positions>
  static Result callWith(Result (*function)(const void*, const Parameters&...), const void* algorithm,
                         [[maybe_unused]] const void* const* arguments, std::index_sequence<positions...>) {
    return function(algorithm, *static_cast<const Parameters*>(arguments[positions])...);
  }

  template <class T> static Column read(const Accessor& getter, const void* result, Slot& slot) {
    const auto get = [&] { return getter.get<T>(result); };
    if constexpr (std::is_arithmetic_v<T>) return {&slot.hold(get), 1};
    else if constexpr (!std::is_same_v<T, Array<bool>>) return slot.hold(get);
    else return slot.hold([flags = get()] { return Array<char>(flags.begin(), flags.end()); });
  }
};

} // namespace lundframe
