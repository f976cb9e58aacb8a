#pragma once

#include "lundframe/framework/Description.h"

namespace lundframe {

/// What an algorithm's `describe` talks to.
template <class Algorithm> class Schema {
public:
  using Config = typename Algorithm::Config;
  using Result = typename ROOT::TypeTraits::CallableTraits<Algorithm>::ret_type;

  Schema(Description& description, Config& config, Config& defaults)
      : description_(description), config_(config), defaults_(defaults) {}

  /// For descriptions that depend on the values.
  const Config& config() const { return config_; }

  /// Names the next parameter of the call operator. A step whose result does not fit gives its output of this name.
  void input(std::string_view name, std::string_view doc) { description_.addInput(name, doc); }

  template <class T, class Owner>
  Property& property(std::string_view name, T Owner::* member, const Constraint& allowed, std::string_view doc) {
    return description_.addProperty(name, doc, &allowed, propertyType<T>, &(config_.*member), &(defaults_.*member));
  }

  template <class T, class Owner> Property& property(std::string_view name, T Owner::* member, std::string_view doc) {
    return description_.addProperty(name, doc, nullptr, propertyType<T>, &(config_.*member), &(defaults_.*member));
  }

  /// A branch, from a member of the result or from a function of it.
  template <class Getter> Output& output(std::string_view name, Getter getter, std::string_view doc) {
    using T = std::decay_t<std::invoke_result_t<Getter, const Result&>>;
    return description_.addOutput(name, doc, typeid(T), Accessor::of<Result, T>(getter), &OutputNode<Result, T>::book);
  }

  /// A number that a job sums over its entries, shows in its summary and stores. `doc` is a plural that follows it.
  template <class Getter> void counter(std::string_view name, Getter getter, std::string_view doc) {
    description_.addCounter(name, doc, Accessor::of<Result, double>(getter));
    description_.bookCounters = &CountNode<Result>::book;
  }

  /// A text from the algorithm for the output file, stored so that `hadd` keeps that of every job.
  template <class Getter> void record(std::string_view name, Getter text) {
    description_.addRecord(name, Accessor::of<Algorithm, std::string>(text));
  }

  /// Says that the algorithm changes no jet that it passes on, so that models need not have been trained behind it.
  void leavesTaggersAlone() { description_.in_history = false; }

private:
  Description& description_;
  Config &config_, &defaults_;
};

} // namespace lundframe
