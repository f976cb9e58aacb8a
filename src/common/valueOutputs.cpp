#include "lundframe/common/valueOutputs.h"

namespace lundframe {
namespace {

/// A number that is too large for the branch stays finite.
template <class T> Array<T> columnAs(const JetValues& values, int column) {
  constexpr double largest = std::numeric_limits<T>::max();
  Array<T> branch(values.size());
  for (int jet = 0; jet < values.size(); ++jet)
    branch[jet] = static_cast<T>(std::clamp(values.at(jet, column), -largest, largest));
  return branch;
}

} // namespace

Array<float> floatColumn(const JetValues& values, int column) { return columnAs<float>(values, column); }
Array<int> intColumn(const JetValues& values, int column) { return columnAs<int>(values, column); }

std::string inName(double number) {
  std::string name;
  for (const char letter : toText(number + 0.0)) // which turns −0 into 0
    if (letter != '+') name += letter == '.' ? 'p' : letter == '-' ? 'm' : letter;
  return name;
}

void requireDistinct(const std::string& name, const std::vector<double>& numbers) {
  if (numbers.empty()) throw ConfigurationError(name + " is empty, but must hold a number or more");
  for (const double number : numbers)
    if (std::count(numbers.begin(), numbers.end(), number) > 1)
      throw ConfigurationError(name + " holds " + toText(number) + " twice, but each names a branch");
}

} // namespace lundframe
