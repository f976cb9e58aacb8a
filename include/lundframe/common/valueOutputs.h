#pragma once

#include "lundframe/core/Declustering.h"
#include "lundframe/core/JetValues.h"
#include "lundframe/framework/algorithm.h"

namespace lundframe {

Array<float> floatColumn(const JetValues& values, int column);
Array<int> intColumn(const JetValues& values, int column);

/// These make a getter for `s.output`, which takes the number in this position of each jet's row.
inline auto floats(int column) {
  return [column](const JetValues& values) { return floatColumn(values, column); };
}
inline auto ints(int column) {
  return [column](const JetValues& values) { return intColumn(values, column); };
}

/// Writes a number for a branch's name, as 0p5 for 0.5.
std::string inName(double number);

/// Throws a ConfigurationError unless the property `name` holds one number or more, and none twice.
void requireDistinct(const std::string& name, const std::vector<double>& numbers);

LUNDFRAME_PRECOMPILED(CallNode<JetValues, Jets>);
LUNDFRAME_PRECOMPILED(CallNode<JetValues, Declustering>);
LUNDFRAME_PRECOMPILED(OutputNode<JetValues, Array<float>>);
LUNDFRAME_PRECOMPILED(OutputNode<JetValues, Array<int>>);

} // namespace lundframe
