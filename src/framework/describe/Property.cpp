#include "lundframe/framework/describe/Property.h"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace lundframe {

Property::Property(std::string_view propertyName, std::string_view text, Constraint constraint,
                   const PropertyType& access, void* member, void* memberOfDefaults)
    : PropertyRules{std::string(propertyName), access.name,   access.size != nullptr,
                    std::move(constraint),     access.lowest, access.highest},
      doc(text), access_(access), member_(member) {
  if (type == "str" && access.get && allowed.choices.empty())
    throw ConfigurationError(name + " is an enum, so its description must name the choices with oneOf");
  default_value = wordsOf(memberOfDefaults);
}

std::vector<std::string> Property::wordsOf(void* member) const {
  std::vector<std::string> words(is_list ? access_.size(member) : 1);
  for (std::size_t i = 0; i < words.size(); ++i) {
    const void* const element = is_list ? access_.element(member, i) : member;
    const double number = access_.get ? access_.get(element) : 0;
    if (!access_.get) words[i] = *static_cast<const std::string*>(element);
    else if (type == "str") words[i] = allowed.choices.at(static_cast<std::size_t>(number));
    else if (type == "bool") words[i] = number != 0 ? "true" : "false";
    else words[i] = type == "int" && std::abs(number) < 1e18 ? std::to_string(std::llround(number)) : toText(number);
  }
  return words;
}

double PropertyRules::checkedNumber(const std::string& word) const {
  double number = std::nan("");
  std::from_chars(word.data(), word.data() + word.size(), number);
  const auto require = [&](bool holds, const std::string& requirement) {
    if (holds) return;
    const std::string shown = type == "str" ? '"' + word + '"' : type == "int" ? word : toText(number);
    throw ConfigurationError(name + (is_list ? " holds " : " is ") + shown + ", but must be " + requirement);
  };
  if (type == "bool") return word == "true";
  if (type == "str") {
    require(allowed.allows(word), allowed.text());
    return static_cast<double>(std::find(allowed.choices.begin(), allowed.choices.end(), word) -
                               allowed.choices.begin());
  }
  require(!std::isnan(number), "a number");
  require(allowed.allows(number), allowed.text());
  // Whole numbers travel as doubles.
  const double exact = type == "int" ? 0x1p53 - 1 : unlimited;
  const Constraint representable = between(std::max(lowest, -exact), std::min(highest, exact));
  require(representable.allows(number), representable.text());
  return number;
}

void Property::set(const std::vector<std::string>& words) {
  if (is_list) access_.resize(member_, words.size());
  for (std::size_t i = 0; i < words.size(); ++i) {
    void* const element = is_list ? access_.element(member_, i) : member_;
    const double number = checkedNumber(words[i]);
    if (access_.get) access_.set(element, number);
    else *static_cast<std::string*>(element) = words[i];
  }
}

void PropertyRules::check(const std::vector<std::string>& words) const {
  for (const std::string& word : words) checkedNumber(word);
}

Property& Property::leavesTaggersAlone() {
  is_preprocessing = false;
  return *this;
}

Property& Property::leavesResultsAlone() {
  changes_results = false;
  return leavesTaggersAlone();
}

Property& Property::namesFile(PathOf pathOf) {
  if (type != "str") throw ConfigurationError(name + " is said to name a file, so it must be a std::string");
  names_file = true, pathOf_ = pathOf;
  return *this;
}

Property& Property::namesNoFile() {
  names_no_file = true;
  return *this;
}

Property& Property::limitsJetPt() {
  limits_jet_pt = true;
  return *this;
}

std::vector<std::string> Property::paths() const {
  std::vector<std::string> found;
  for (const std::string& value : get()) found.push_back(pathOf_ && !value.empty() ? pathOf_(value) : value);
  return found;
}

} // namespace lundframe
