#pragma once

#include "lundframe/core/ConfigurationError.h"

#include <limits>
#include <string_view>

namespace lundframe {

inline constexpr double unlimited = std::numeric_limits<double>::infinity();

/// The values that a property, or each element of a list, may take. NaN is never one of them.
struct Constraint {
  double low = -unlimited, high = unlimited;
  bool excludes_low = false;
  std::string unit{};
  std::vector<std::string> choices{};

  bool allows(double value) const;
  bool allows(const std::string& value) const;

  /// The words that follow "must be" in an error. They are empty if every value is allowed.
  std::string text() const;
};

Constraint atLeast(double low, std::string_view unit = {});
Constraint above(double low, std::string_view unit = {});
Constraint between(double low, double high, std::string_view unit = {});

/// The choices for a text, or the names of an enum's enumerators in order.
Constraint oneOf(std::initializer_list<std::string_view> choices);

/// Throws a ConfigurationError unless the first property is below the second.
void requireBelow(std::string_view lowName, double low, std::string_view highName, double high);

/// Throws a ConfigurationError unless the property `name` holds the edges of one bin or more.
void requireRising(const std::string& name, const std::vector<double>& edges);

} // namespace lundframe
