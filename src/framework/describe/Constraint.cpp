#include "lundframe/framework/describe/Constraint.h"

#include <algorithm>
#include <functional>

namespace lundframe {

bool Constraint::allows(double value) const { return (excludes_low ? value > low : value >= low) && value <= high; }

bool Constraint::allows(const std::string& value) const {
  return choices.empty() || std::find(choices.begin(), choices.end(), value) != choices.end();
}

std::string Constraint::text() const {
  if (!choices.empty()) return "one of \"" + joined(choices, "\", \"") + "\"";
  if (low == -unlimited) return "";
  return (excludes_low ? "above " : "at least ") + toText(low) +
         (high < unlimited ? " and at most " + toText(high) : "") + (unit.empty() ? "" : " (" + unit + ")");
}

Constraint atLeast(double low, std::string_view unit) { return {low, unlimited, false, std::string(unit)}; }
Constraint above(double low, std::string_view unit) { return {low, unlimited, true, std::string(unit)}; }
Constraint between(double low, double high, std::string_view unit) { return {low, high, false, std::string(unit)}; }

Constraint oneOf(std::initializer_list<std::string_view> choices) {
  Constraint constraint;
  constraint.choices.assign(choices.begin(), choices.end());
  return constraint;
}

void requireBelow(std::string_view lowName, double low, std::string_view highName, double high) {
  if (low >= high)
    throw ConfigurationError(std::string(lowName) + " is " + toText(low) + ", but must be below " +
                             std::string(highName) + ", " + toText(high));
}

void requireRising(const std::string& name, const std::vector<double>& edges) {
  if (edges.size() < 2 || std::adjacent_find(edges.begin(), edges.end(), std::greater_equal()) != edges.end())
    throw ConfigurationError(name + " must be two or more rising numbers, but is " + listed(edges));
}

} // namespace lundframe
