#pragma once

#include "lundframe/framework/book/nodes.h"

class TTree;

// RDataFrame gives wrong numbers, and no error, for some members of split collections of objects.
namespace lundframe {

/// Throws a ConfigurationError if RDataFrame would misread one of the columns. With the frame's `tree` it throws at
/// once. With none, the event loop throws as it comes to a file that has such a column.
void refuseMisreadMembers(RNode& node, const std::vector<std::string>& columns, TTree* tree);

/// The columns with a dot in their names that a C++ expression uses. No other column can be such a member.
std::vector<std::string> membersIn(RNode& node, const std::string& expression);

} // namespace lundframe
