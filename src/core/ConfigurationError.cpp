#include "lundframe/core/ConfigurationError.h"

#include <charconv>
#include <cmath>

namespace lundframe {

std::string joined(const std::vector<std::string>& words, const std::string& separator) {
  std::string text;
  for (const std::string& word : words) text += (&word == words.data() ? "" : separator) + word;
  return text;
}

std::string toText(double number) {
  char text[32];
  return {text, std::to_chars(text, text + sizeof text, number).ptr};
}

std::string listed(const std::vector<double>& numbers) {
  std::vector<std::string> words;
  for (const double number : numbers) words.push_back(toText(number));
  return "[" + joined(words) + "]";
}

std::string shareOf(const std::string& things, double part, double all) {
  return std::to_string(std::llround(part)) + " of " + std::to_string(std::llround(all)) + " " + things;
}

void refuseIfMost(double failing, double all, double fewest, const std::string& fault, const char* things) {
  if (failing > all / 2 && failing >= fewest) throw ConfigurationError(shareOf(things, failing, all) + " " + fault);
}

} // namespace lundframe
