#pragma once

#include <stdexcept>
#include <string>
#include <vector>

namespace lundframe {

/// A wrong property, column or model. The message names the value and what is allowed.
class ConfigurationError : public std::invalid_argument {
public:
  using std::invalid_argument::invalid_argument;
};

/// Runs `action`, and says in any ConfigurationError whose it is.
template <class Action> decltype(auto) onBehalfOf(const std::string& owner, Action&& action) {
  try {
    return action();
  } catch (const ConfigurationError& error) {
    throw ConfigurationError(owner + ": " + error.what());
  }
}

std::string joined(const std::vector<std::string>& words, const std::string& separator = ", ");

/// The shortest text that reads back as the same number.
std::string toText(double number);

/// As in `[1, 2.5]`.
std::string listed(const std::vector<double>& numbers);

/// As in `8 of 11 jets`, for counts that were summed as floating-point numbers.
std::string shareOf(const std::string& things, double part, double all);

} // namespace lundframe
