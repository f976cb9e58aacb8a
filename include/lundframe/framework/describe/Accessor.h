#pragma once

#include <functional>
#include <new>
#include <type_traits>

namespace lundframe {

/// Reads a value from an object: a pointer to a member, a function, or a lambda that captures a number or two.
///
/// It does the work of a std::function, each of which costs the interpreter tens of milliseconds to compile.
class Accessor {
public:
  template <class Object, class T, class Getter> static Accessor of(Getter getter) {
    static_assert(std::is_trivially_copyable_v<Getter> && sizeof(Getter) <= sizeof(Accessor::getter_),
                  "a getter can capture only a number or two, by value");
    Accessor accessor;
    ::new (accessor.getter_) Getter(getter);
    accessor.call_ = reinterpret_cast<void (*)()>(&call<Object, T, Getter>);
    return accessor;
  }

  /// `T` and the type of `object` must be those given to `of`.
  template <class T> T get(const void* object) const {
    return reinterpret_cast<T (*)(const void*, const void*)>(call_)(getter_, object);
  }

private:
  template <class Object, class T, class Getter> static T call(const void* getter, const void* object) {
    return std::invoke(*static_cast<const Getter*>(getter), *static_cast<const Object*>(object));
  }

  alignas(void*) char getter_[2 * sizeof(void*)]{};
  void (*call_)() = nullptr;
};

} // namespace lundframe
