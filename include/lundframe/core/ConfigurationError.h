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

/// Runs `action`, and puts `owner` before the message of any ConfigurationError that it throws.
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

/// Writes a list as in `[1, 2.5]`.
std::string listed(const std::vector<double>& numbers);

/// Writes a share as in `8 of 11 jets`, for counts that were summed as floating-point numbers.
std::string shareOf(const std::string& things, double part, double all);

/// Throws a ConfigurationError, as in `8 of 11 jets FAULT`, if over half of `all` fail, and at least `fewest` do.
void refuseIfMost(double failing, double all, double fewest, const std::string& fault, const char* things = "jets");

} // namespace lundframe
