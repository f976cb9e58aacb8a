#include "lundframe/framework/describe/json.h"

#include <charconv>
#include <cstdio>

namespace lundframe {
namespace {

std::string jsonOf(bool value) { return value ? "true" : "false"; }

std::string jsonOf(const std::string& text) {
  std::string escaped = "\"";
  for (const char letter : text) {
    char code[8];
    const bool special = letter == '"' || letter == '\\' || static_cast<unsigned char>(letter) < ' ';
    std::snprintf(code, sizeof code, special ? "\\u%04x" : "%c", letter);
    escaped += code;
  }
  return escaped + '"';
}

std::string jsonOf(const Description::Parameter& input);
std::string jsonOf(const Description::Counter& counter);
std::string jsonOf(const Description::Record& record);
std::string jsonOf(const Property& property);
std::string jsonOf(const Output& output);

template <class T> std::string jsonOf(const std::vector<T>& elements) {
  std::vector<std::string> texts;
  for (const T& element : elements) texts.push_back(jsonOf(element));
  return "[" + joined(texts) + "]";
}

std::string jsonObject(std::initializer_list<std::pair<std::string, std::string>> members) {
  std::vector<std::string> texts;
  for (const auto& [key, value] : members) texts.push_back(jsonOf(key) + ": " + value);
  return "{" + joined(texts) + "}";
}

std::string jsonOf(const Description::Parameter& input) {
  return jsonObject({{"name", jsonOf(input.name)}, {"type", jsonOf(input.type)}, {"doc", jsonOf(input.doc)}});
}

std::string jsonOf(const Description::Counter& counter) {
  return jsonObject({{"name", jsonOf(counter.name)},
                     {"doc", jsonOf(counter.doc)},
                     {"counts_faults", jsonOf(counter.counts_faults)},
                     {"only_for_checks", jsonOf(counter.only_for_checks)}});
}

std::string jsonOf(const Description::Record& record) { return jsonOf(record.name); }

std::string jsonOf(const Output& output) {
  return jsonObject({{"name", jsonOf(output.name)},
                     {"type", jsonOf(output.type)},
                     {"doc", jsonOf(output.doc)},
                     {"enabled", jsonOf(output.enabled)},
                     {"condition", jsonOf(output.condition)},
                     {"per_jet", jsonOf(output.per_jet)},
                     {"row_size", std::to_string(output.row_size)}});
}

// The rules of a property travel as a list of words: these fields in order, and then its choices.
enum RuleField {
  nameField,
  typeField,
  listField,
  lowField,
  highField,
  openField,
  unitField,
  lowestField,
  highestField
};

std::vector<std::string> wordsOfRules(const PropertyRules& rules) {
  const Constraint& allowed = rules.allowed;
  std::vector<std::string> words{rules.name,          rules.type,           jsonOf(rules.is_list),
                                 toText(allowed.low), toText(allowed.high), jsonOf(allowed.excludes_low),
                                 allowed.unit,        toText(rules.lowest), toText(rules.highest)};
  words.insert(words.end(), allowed.choices.begin(), allowed.choices.end());
  return words;
}

PropertyRules rulesOfWords(const std::vector<std::string>& words) {
  const auto number = [&](RuleField field) {
    double value = 0;
    std::from_chars(words.at(field).data(), words.at(field).data() + words.at(field).size(), value);
    return value;
  };
  Constraint allowed{number(lowField), number(highField), words.at(openField) == "true", words.at(unitField)};
  const double lowest = number(lowestField), highest = number(highestField);
  allowed.choices.assign(words.begin() + highestField + 1, words.end());
  return {words[nameField], words[typeField], words[listField] == "true", allowed, lowest, highest};
}

std::string jsonOf(const Property& property) {
  return jsonObject({{"name", jsonOf(property.name)},
                     {"type", jsonOf(property.type)},
                     {"doc", jsonOf(property.doc)},
                     {"is_list", jsonOf(property.is_list)},
                     {"default_words", jsonOf(property.default_value)},
                     {"allowed", jsonOf(property.allowed.text())},
                     {"choices", jsonOf(property.allowed.choices)},
                     {"rules", jsonOf(wordsOfRules(property))},
                     {"names_file", jsonOf(property.names_file)},
                     {"names_no_file", jsonOf(property.names_no_file)},
                     {"limits_jet_pt", jsonOf(property.limits_jet_pt)},
                     {"changes_results", jsonOf(property.changes_results)}});
}

} // namespace

std::string toJson(const Description& description) {
  return jsonObject({{"inputs", jsonOf(description.inputs)},
                     {"properties", jsonOf(description.properties)},
                     {"outputs", jsonOf(description.outputs)},
                     {"counters", jsonOf(description.counters)},
                     {"records", jsonOf(description.records)},
                     {"is_filter", jsonOf(description.result_type == "bool")},
                     {"is_variation", jsonOf(description.type.varies)},
                     {"is_reader", jsonOf(description.type.columns != nullptr)},
                     {"fills_sums", jsonOf(description.type.fill != nullptr)},
                     {"draws_random_numbers", jsonOf(description.draws_random_numbers)},
                     {"treats_jets_alone", jsonOf(description.treats_jets_alone)},
                     {"renumbers_jets", jsonOf(description.renumbers_jets)},
                     {"finds_jets", jsonOf(description.finds_jets)},
                     {"jets_input", std::to_string(description.jets_input)}});
}

std::string toJson(const std::string& text) { return jsonOf(text); }

void checkProperty(const std::vector<std::string>& rules, const std::vector<std::string>& words) {
  rulesOfWords(rules).check(words);
}

} // namespace lundframe
