#pragma once

#include "lundframe/framework/describe/Description.h"

/// Python knows an algorithm only through these functions, so that it need not have compiled the algorithm itself.
namespace lundframe {

/// All that a description says, as a JSON object. Numbers that may be infinite are given as text.
std::string toJson(const Description& description);

/// A text as a JSON string.
std::string toJson(const std::string& text);

/// Throws a ConfigurationError unless the words are a value of a property. `rules` is that property's list in the JSON.
void checkProperty(const std::vector<std::string>& rules, const std::vector<std::string>& words);

} // namespace lundframe
